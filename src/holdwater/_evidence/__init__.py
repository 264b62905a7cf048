"""Does the context back this sentence? Exact rules for what is exact, a fitted scorer for the rest."""

from holdwater._evidence.citations import check_citations
from holdwater._evidence.support import SourceCheck, check_sources

__all__ = ["SourceCheck", "check_citations", "check_sources"]
