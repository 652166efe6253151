"""The root of a word: what is left of it when endings, and the language of the commonest words, are ignored."""

from typing import Final

COUNTRY_MARK: Final = "@"
_ROOT_LETTERS: Final = 6
# An English word, then what stands for it. Words that agree in their first six letters need no line.
_EQUIVALENTS: Final = """
foundation fundacion fondation stiftung stiftelse stichting saatio; fund funds fonds fond fondo fondos fundo funding;
national nacional nazionale natl; science ciencia ciencias cientifico scienze wissenschaft sci wetenschappelijk;
research recherche ricerca investigacion pesquisa forschung onderzoek recerca;
health salud saude sante salute sanidad gesundheit; technology tecnologia tech; technical tecnica;
education educacao bildung istruzione; institute istituto inst; university univ uniwersytet yliopisto egyetem;
council consejo conselho conseil consiglio; agency agence agencia agenzia;
development desarrollo desenvolvimento sviluppo; innovation inovacao; government gobierno governo gouvernement govt;
department dept departamento dipartimento; association asociacion; society sociedad societe; commission comision;
center centro centrum zentrum centers centres; medical medicine medicina medicale; economy wirtschaft;
environment ambiente; state estado estatal; european europe europeo europea europeu eu; union uniao;
hospital hopital ospedale; cancer cancro; grant grants; award awards; plan plans; project proyecto projet projeto;
program programa; young youth; laboratory lab; municipality city; corporation corp; company co; trust trusts; art arts;
study studies; natural naturales
"""
_ENGLISH: Final = {
    word[:_ROOT_LETTERS]: line.split()[0][:_ROOT_LETTERS] for line in _EQUIVALENTS.split(";") for word in line.split()
}


def root_of(stem: str) -> str:
    """A country's stem, such as "@FR", is its own root."""
    root = stem[:_ROOT_LETTERS]
    return _ENGLISH.get(root, root)


def is_country(stem: str) -> bool:
    return stem.startswith(COUNTRY_MARK)
