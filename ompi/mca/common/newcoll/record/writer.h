/* coll_newcoll_record: a thread that writes this rank's snapshots to its node's file.
 *
 * The file is not mapped, since a store to it could then end the job with SIGBUS, or wait for the
 * disk. After any failure the rank writes no more, and one rank says why.
 */
#ifndef NEWCOLL_ENGINE_RECORD_WRITER_H
#define NEWCOLL_ENGINE_RECORD_WRITER_H

/* Before the ranks publish themselves: rank 0 gives the job its number. */
void writer_prepare(void);

#pragma GCC visibility push(default)

/* Once the ranks have agreed, and before the first team is made. Only the first use does anything.
 */
void newcoll_begin_record(void);

#pragma GCC visibility pop

/* Writes the last snapshot. */
void writer_end(void);

#endif
