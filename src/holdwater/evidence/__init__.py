"""Does the context back this sentence? Exact rules for what is exact, a fitted scorer for the rest."""

from holdwater.evidence.citations import check_citations
from holdwater.evidence.support import check_sources

__all__ = ["check_citations", "check_sources"]
