"""The brief's prose, and its Flesch-Kincaid grade."""

import re

from audit.render.blocks import Bullets, Callout, Facts, Paragraph


def passages(document):
    """List what is read as sentences before the annex."""
    for section in document.sections:
        for block in [] if section.new_page else section.blocks:
            if isinstance(block, Paragraph | Callout):
                yield f"{block.lead} {block.text}".strip()
            elif isinstance(block, Bullets):
                yield from block.items
            elif isinstance(block, Facts):
                yield from (value for _, value in block.pairs)


def syllables(word):
    """Count groups of vowels, less silent endings. A number counts as two."""
    if not re.search("[a-z]", word := word.lower()):
        return 2
    word = re.sub(r"(?<![^aeiou]l)e$|(?<![td])ed$|(?<![scgzx])(?<![^aeiou]l)es$", "", word)
    return max(1, len(re.findall("[aeiouy]+", word)) + len(re.findall("(?<![ct])ia|ie(?=r)", word)))


def grade(document):
    sentences = [part for text in passages(document) for part in re.split(r"(?<=[.?!]) ", text)]
    words = [word for part in sentences for word in re.findall(r"\w[\w’',]*\w|\w", part)]
    return (
        0.39 * len(words) / len(sentences) + 11.8 * sum(map(syllables, words)) / len(words) - 15.59
    )
