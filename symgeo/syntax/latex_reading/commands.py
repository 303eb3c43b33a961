"""What the standard LaTeX commands mean."""


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _each(names: str, meaning: str) -> dict[str, str]:
    return dict.fromkeys(commands(names), meaning)


LETTERS = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
    "Psi Omega varGamma varDelta varTheta varLambda varPi varSigma varPhi varPsi varOmega ell hbar imath jmath"
)
# Each font or accent, with the word that it adds to a name.
DECORATIONS = {
    r"\mathbf": "bf",
    r"\mathcal": "cal",
    r"\mathscr": "scr",
    r"\mathfrak": "frak",
    r"\mathbb": "bb",
    r"\mathsf": "sf",
    r"\mathtt": "tt",
    r"\hat": "hat",
    r"\tilde": "tilde",
    r"\bar": "bar",
    r"\underline": "under",
    r"\vec": "vec",
    r"\dot": "dot",
    r"\ddot": "ddot",
    r"\check": "check",
    r"\breve": "breve",
    r"\mathring": "ring",
}
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm", r"\it": r"\mathit", r"\sf": r"\mathsf"}
SYNONYMS = {
    **_each("leq leqslant leqq", r"\le"),
    **_each("geq geqslant geqq", r"\ge"),
    **_each("coloneqq coloneq triangleq doteq defeq", ":="),
    **_each("eqqcolon eqcolon", "=:"),
    **_each("dfrac tfrac cfrac nicefrac sfrac", r"\frac"),
    **_each("dbinom tbinom", r"\binom"),
    **_each("boldsymbol bm pmb mathbold symbf", r"\mathbf"),
    **_each("mathds mathbbm Bbb", r"\mathbb"),
    **_each("operatorname mathup", r"\mathrm"),
    **_each("textrm textnormal textup textit textsf textsc texttt textbf mbox hbox emph", r"\text"),
    **_each("intertext shortintertext", r"\text"),
    **_each("ldots cdots dotsc dotsb dotsm dotso", r"\dots"),
    **_each("rightarrow longrightarrow", r"\to"),
    **_each("Rightarrow Longrightarrow therefore", r"\implies"),
    **_each("Leftrightarrow Longleftrightarrow", r"\iff"),
    **_each("Leftarrow Longleftarrow", r"\impliedby"),
    **_each("qquad hfill", r"\quad"),
    **_each("cr newline", "\\\\"),
    **_each("ast star", "*"),
    r"\lt": "<",
    r"\gt": ">",
    r"\neq": r"\ne",
    r"\widehat": r"\hat",
    r"\widetilde": r"\tilde",
    r"\overline": r"\bar",
    r"\lbrace": r"\{",
    r"\rbrace": r"\}",
    r"\lbrack": "[",
    r"\rbrack": "]",
    r"\lparen": "(",
    r"\rparen": ")",
    r"\vert": "|",
    r"\Vert": r"\|",
    r"\parallel": r"\|",
    r"\colon": ":",
    r"\intercal": r"\top",
    r"\gets": r"\leftarrow",
}
INVISIBLE = {"~", "\\ ", r"\,", r"\;", r"\:", r"\!", r"\>", r"\/"} | commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed allowbreak par "
    "thinspace medspace thickspace enspace negthinspace relax strut mathstrut protect xspace small footnotesize "
    "scriptsize tiny large normalsize nobreak displaybreak noindent boxed ensuremath mathop mathrel mathbin mathord "
    "mathopen mathclose mathinner smash lefteqn shoveleft shoveright mathclap mathllap mathrlap MoveEqLeft cancel"
)
INVISIBLE_WITH_ARGUMENT = commands("label tag phantom hphantom vphantom color textcolor vspace footnote noalign")
SIZES = commands("left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm")
BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
}
COMPARISONS = {
    "=": "==",
    "<": "<",
    ">": ">",
    r"\le": "<=",
    r"\ge": ">=",
    r"\ne": "!=",
    r"\preceq": "<=",
    r"\succeq": ">=",
}
DEFINING = {":=", "=:", r"\equiv"}
SET_RELATIONS = commands("subset subseteq supset supseteq subsetneq")
RELATIONS = {*COMPARISONS, *DEFINING, *SET_RELATIONS} | commands(
    "in notin sim approx simeq cong propto to mapsto leftarrow ll gg lesssim gtrsim asymp prec succ downarrow uparrow"
)
CONNECTIVES = commands("implies iff impliedby forall exists land wedge")
# The functions of formula text, by the word that names them in LaTeX.
FUNCTIONS = {
    **{name: name for name in "exp log sin cos tan cot sec csc sinh cosh tanh erf erfc sign det".split()},  # noqa: SIM905
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "sgn": "sign",
    "arsinh": "asinh",
    "arcosh": "acosh",
    "artanh": "atanh",
    "arctanh": "atanh",
    "tr": "trace",
    "Tr": "trace",
    "trace": "trace",
}
EXTREMES = {"max", "min", "sup", "inf", "argmax", "argmin"}
OPERATOR_WORDS = {*FUNCTIONS, *EXTREMES, "lim", "limsup", "liminf", "Pr", "arg", "dim", "deg", "ker", "gcd", "lg"}
