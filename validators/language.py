"""Whether a text is English, since the wording rules know no other language."""

import re

_ENGLISH = re.compile(
    "the|shall|must|should|will|be|is|are|of|and|to|with|when|if|while|that|which|for|from|it|its|by|on|at|can|not"
    "|have|has|each|all|any"
)
# Common words of the other languages in Latin script that are not also English.
_FOREIGN = re.compile(
    "der|das|und|muss|soll|ist|ein|eine|den|dem|mit|für|wenn|werden|sein|nicht|von|zu|le|la|les|des|une|est|et"
    "|doit|être|du|dans|pour|avec|de|el|los|las|debe|ser|y|una|que|para|con|del|il|deve|essere|di|che|e|um|uma"
    "|não|em|het|een|moet|zijn|en|ska|skall|och|att|är|og|skal|være|się|musi|być|jest|ja"
)
_LETTERS = re.compile(r"[^\W\d_]+")


def is_english(text: str) -> bool:
    words = _LETTERS.findall(text.lower())
    if not text.isascii():
        letters = "".join(words)
        if sum(letter > "\u024f" for letter in letters) * 4 > len(letters):
            return False
    return sum(bool(_ENGLISH.fullmatch(word)) - bool(_FOREIGN.fullmatch(word)) for word in words) >= 0
