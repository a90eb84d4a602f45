## The manual: the users' pages, and below them the contributors'.
dist_doc_DATA += docs/installing.md docs/comparing.md docs/report.md docs/tuning.md
dist_doc_DATA += docs/benchmarking.md docs/troubleshooting.md docs/open-mpi-bugs.md
dist_doc_DATA += docs/differences.md docs/overlap.md docs/reductions.md docs/openshmem.md
dist_doc_DATA += docs/administration.md docs/sites.md docs/security.md
dist_doc_DATA += docs/parameters.md docs/rules.md docs/algorithms.md docs/glossary.md
dist_doc_DATA += docs/performance.md docs/speed.svg docs/simulation.md

contributingdir = $(docdir)/contributing
dist_contributing_DATA = docs/contributing/architecture.md docs/contributing/open-mpi-internals.md
dist_contributing_DATA += docs/contributing/adding-an-algorithm.md docs/contributing/adding-an-operation.md
dist_contributing_DATA += docs/contributing/glossary.md

.PHONY: update-catalogue
update-catalogue: tools/newcoll$(EXEEXT)
	sed -i '/^Costs are for/,$$d' $(srcdir)/docs/algorithms.md
	tools/newcoll list --markdown >>$(srcdir)/docs/algorithms.md
