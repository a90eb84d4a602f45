## The manual.
dist_doc_DATA += docs/administration.md docs/architecture.md docs/comparing.md docs/tuning.md
dist_doc_DATA += docs/openshmem.md docs/parameters.md docs/performance.md docs/speed.svg
dist_doc_DATA += docs/reductions.md docs/sites.md docs/glossary.md docs/troubleshooting.md
dist_doc_DATA += docs/adding-an-operation.md docs/open-mpi-internals.md docs/differences.md
dist_doc_DATA += docs/adding-an-algorithm.md docs/algorithms.md docs/rules.md docs/simulation.md
dist_doc_DATA += docs/overlap.md

.PHONY: update-catalogue
update-catalogue: tools/newcoll$(EXEEXT)
	sed -i '/^Costs are for/,$$d' $(srcdir)/docs/algorithms.md
	tools/newcoll list --markdown >>$(srcdir)/docs/algorithms.md
