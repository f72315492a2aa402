"""The refusals that a player is likely to meet, for a page in French."""

import re

_SIDES = {"first": "premier", "second": "second"}
_SENTENCES = {
    r"a (.+) cannot be in a reserve": "un {0} ne peut pas être dans une réserve",
    r"neither side has a koropokkuru": "aucun des deux joueurs n'a de koropokkuru",
    r"the (\w+) player has just moved, but stands in check": (
        "le {0} joueur vient de jouer, mais il est en échec"
    ),
    r"the (\w+) player has more than one koropokkuru": "le {0} joueur a plus d'un koropokkuru",
    r"too many (.+) \(.+\): (\d+), but the box holds (\d+)": (
        "il y a {1} {0}, mais la boîte n'en contient que {2}"
    ),
    r"the (\w+) player has a kodama on its last rank, at (\w+)": (
        "le {0} joueur a un kodama sur la dernière rangée, en {1}"
    ),
    r"the (\w+) player has two kodama on file (\d)": (
        "le {0} joueur a deux kodama sur la colonne {1}"
    ),
    r"the (.+) does not step that way": "un {0} ne se déplace pas ainsi",
    r"the player's own (.+) is in the way": "ton propre {0} occupe cette case",
    r"it leaves the koropokkuru in check": "ton koropokkuru serait en échec",
    r"a piece can only be dropped on an empty square": "on ne parachute que sur une case vide",
    r"a kodama may not be dropped on the last rank": (
        "on ne parachute pas un kodama sur la dernière rangée"
    ),
    r"the player already has a kodama on that file": "tu as déjà un kodama sur cette colonne",
    r"a kodama may not be dropped .*mate.*": (
        "on ne fait pas échec et mat en parachutant un kodama"
    ),
    r"the engine has failed, .*": "le moteur a eu un problème, que le terminal explique",
    r"the command line .* no such engine .*": "ce moteur n'a pas été donné à yokai gui",
    r"another tab is solving it already": "un autre onglet s'en occupe déjà",
}


def in_french(cause: str) -> str:
    """Any other text, such as the fault in a record, stays in English."""
    for pattern, french in _SENTENCES.items():
        if found := re.fullmatch(pattern, cause):
            parts = (_SIDES.get(part, part) for part in found.groups())
            return french.format(*parts).replace("samurai", "samouraï")
    return cause
