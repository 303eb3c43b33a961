from .boltzmann import boltzmann_figure as boltzmann_figure
from .double_descent import double_descent_figure as double_descent_figure
from .geometry import geometry_figure as geometry_figure
from .phase_diagram import phase_figure as phase_figure
from .phase_diagram import spiked_phase_figure as spiked_phase_figure
from .simulation import error_figure as error_figure
from .simulation import spike_figure as spike_figure
