"""Whether a name is another library's, by the owner before it or the file that it is shown in."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Ref
from mnemo.core.model.text import line_start
from mnemo.features.mentions.origin import is_own_name
from mnemo.features.mentions.voice import labels_of
from mnemo.prose.readers import symbols_in

# The `pd.` of `pd.read_csv`, or the `std::fs::` of `std::fs::read`.
_OWNERS = rb"(?:\w+(?:\.|::|#|->))+\Z"
# In `Path("a").read_text()`, the owner is `Path`.
_ARGUMENTS = rb"\((?:[^()]|\([^()]*\))*\)\??|\[[^\[\]]*\]"
_SELF = (b"self", b"this", b"cls", b"crate", b"super")
_SETTINGS_FILE = rb"([\w-]+)\.(?:ya?ml|toml|json\w?|ini|cfg|conf)\b"
_MAX_OWNER_BYTES = 200
# A shorter word, such as `c` or `pd`, is part of too many names to show anything.
_MIN_TELLING_LENGTH = 3


def is_of_another_owner(workspace: Workspace, text: bytes, ref: Ref, defining_file: str) -> bool:
    """Tell whether a name follows an owner that has nothing to do with the file that defined it.

    `reed.beat` may be that of `reed.py`, and `loom.beat` that of its class `HandLoom`, or of a
    variable that the doc makes from either. `pd.beat` and `os.path.beat` are not.
    """
    name_start = ref.end - len(re.split(r"[^\w$-]", ref.text)[-1].encode())
    reach = max(line_start(text, name_start), name_start - _MAX_OWNER_BYTES)
    chain = re.search(_OWNERS, re.sub(_ARGUMENTS, b"", text[reach:name_start]))
    if chain is None:
        return False
    first, *_ = re.findall(rb"\w+", chain[0])
    known = set(re.findall(rb"[a-z0-9]+", defining_file.lower().replace("_", "").encode()))
    symbols = symbols_in(workspace, defining_file)
    known.update(name.lower().encode() for name in set(symbols.declared) - set(symbols.local))

    def is_known(word: bytes) -> bool:
        plain = word.lower().replace(b"_", b"")
        is_part = len(plain) >= _MIN_TELLING_LENGTH and any(name.endswith(plain) for name in known)
        return plain in known or is_part or is_own_name(workspace, word.decode())

    if first in _SELF or is_known(first):
        return False
    # `oven = kiln.Oven()`, or `import kiln as oven`.
    source = rb"\b%s *(?::[^=\n]*)?:?= *(.*)|(\S+) as %s\b" % (first, first)
    made_from = b" ".join(b" ".join(groups) for groups in re.findall(source, text))
    return not any(map(is_known, re.findall(rb"[A-Za-z]\w{2,}", made_from.partition(b"(")[0])))


def is_in_another_s_file(workspace: Workspace, doc: str, ref: Ref, source: bytes) -> bool:
    """Tell whether an example is introduced as a file of settings that the project never names."""
    stems = re.findall(_SETTINGS_FILE, b" ".join(labels_of(workspace, doc, ref)))
    own = [stem for stem in stems if stem in source or is_own_name(workspace, stem.decode())]
    is_generic = any(re.search(rb"conf|settings|project|package|Cargo", stem) for stem in stems)
    return bool(stems) and not own and not is_generic
