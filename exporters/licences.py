"""Names licences as the Hugging Face Hub does, which refuses a card with any other name."""

import re
from collections.abc import Iterable

OTHER = "other"
# Those that data is given under, of huggingface.co/docs/hub/repositories-licenses.
_ON_THE_HUB = (
    "afl-3.0 agpl-3.0 apache-2.0 bsd bsd-2-clause bsd-3-clause c-uda cc cc0-1.0 cc-by-2.0 cc-by-2.5 "
    "cc-by-3.0 cc-by-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nd-4.0 "
    "cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cdla-permissive-1.0 "
    "cdla-permissive-2.0 cdla-sharing-1.0 etalab-2.0 eupl-1.1 eupl-1.2 gfdl gpl gpl-2.0 gpl-3.0 isc lgpl "
    "lgpl-2.1 lgpl-3.0 lgpl-lr mit mpl-2.0 odbl odc-by openrail pddl unlicense"
)


def hub_ids(names: Iterable[str]) -> list[str]:
    """CC BY 4.0 is cc-by-4.0. One that the Hub does not know is "other"; the card's text has its name."""
    spelled = (re.sub(r"[\s_]+", "-", name.strip().lower()) for name in names if name.strip())
    return sorted({name if name in _ON_THE_HUB.split() else OTHER for name in spelled})
