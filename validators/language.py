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
_LAST_LATIN_LETTER = "\u024f"
_LETTERS = re.compile(r"[^\W\d_]+")


def is_english(text: str) -> bool:
    words = _LETTERS.findall(text.lower())
    if not text.isascii():
        letters = "".join(words)
        if sum(letter > _LAST_LATIN_LETTER for letter in letters) > len(letters) / 4:
            return False
    english = [word for word in words if _ENGLISH.fullmatch(word)]
    foreign = [word for word in words if _FOREIGN.fullmatch(word)]
    return len(english) >= len(foreign)
