/* Making an arena, and mapping those of the peers. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/numbers.h"
#include "core/plan/lowering.h"
#include "core/shm/mailbox.h"

enum { ENOUGH_CELLS = 16 };

/* An odd number of lines, so that the cells spread over the sets of a cache. */
enum { LARGEST_CELL = 5 * LINE };

static size_t mailbox_bytes(const geometry_t *geometry)
{
    return geometry->cells * geometry->cell_bytes;
}

/* The mailboxes get half as much memory as the ring, as far as they can shrink. */
geometry_t channel_geometry(int members, size_t ring_bytes, size_t chunk)
{
    geometry_t geometry = {members, MOST_CELLS, LARGEST_CELL, (size_t)1 << ceil_log2(ring_bytes),
                           0};

    while (geometry.cells > FEWEST_CELLS &&
           (size_t)members * mailbox_bytes(&geometry) > geometry.ring_bytes / 2)
        if (geometry.cells > ENOUGH_CELLS || geometry.cell_bytes == LINE)
            geometry.cells /= 2;
        else
            geometry.cell_bytes -= 2 * (size_t)LINE;
    geometry.chunk = min_size(chunk, geometry.ring_bytes / 4) / PIECE_UNIT * PIECE_UNIT;
    return geometry;
}

size_t geometry_cell_room(const geometry_t *geometry)
{
    return geometry->cell_bytes - sizeof(cell_t);
}

static size_t mailbox_offset(const geometry_t *geometry, int reader)
{
    return sizeof(arena_t) + (size_t)geometry->members * sizeof(ack_t) +
           (size_t)reader * mailbox_bytes(geometry);
}

static size_t ring_offset(const geometry_t *geometry)
{
    return round_up(mailbox_offset(geometry, geometry->members), PAGE);
}

size_t arena_bytes(const geometry_t *geometry)
{
    return ring_offset(geometry) + geometry->ring_bytes;
}

static mailbox_t mailbox_to(arena_t *writer, int reader)
{
    const geometry_t *geometry = &writer->geometry;

    return (mailbox_t){(char *)writer + mailbox_offset(geometry, reader), geometry->cells - 1,
                       (uint32_t)geometry->cell_bytes};
}

static ring_t ring_of(arena_t *arena)
{
    const geometry_t *geometry = &arena->geometry;
    size_t block_bytes =
        max_size((size_t)1 << ceil_log2(geometry->chunk), geometry->ring_bytes / MOST_BLOCKS);
    int blocks = (int)(geometry->ring_bytes / block_bytes);

    return (ring_t){.memory = (char *)arena + ring_offset(geometry),
                    .block_bytes = block_bytes,
                    .blocks = blocks,
                    .free_blocks = blocks};
}

channel_t *channel_open(const geometry_t *geometry, int member, bool single_copy)
{
    size_t bytes = round_up(sizeof(channel_t) + (size_t)geometry->members * sizeof(peer_t), LINE);
    channel_t *channel = aligned_alloc(LINE, bytes);
    struct stat pids;

    if (!channel || !mapping_create(&((channel_t *)memset(channel, 0, bytes))->mapping,
                                    arena_bytes(geometry))) {
        free(channel);
        return NULL;
    }

    arena_t *arena = channel->arena = channel->mapping.memory;
    arena->geometry = channel->geometry = *geometry;
    arena->pid = getpid();
    arena->single_copy = single_copy;
    arena->pid_namespace = stat("/proc/self/ns/pid", &pids) == 0 ? pids.st_ino : 0;
    channel->member = member;
    channel->ring = ring_of(arena);
    pthread_mutex_init(&channel->sending.lock, NULL);
    pthread_mutex_init(&channel->receiving.lock, NULL);
    return channel;
}

void channel_allow_threads(channel_t *channel)
{
    channel->threads = true;
}

void channel_on_arrival(channel_t *channel, arrival_handler_t handler)
{
    side_lock(channel, &channel->receiving);
    channel->on_arrival = handler;
    side_unlock(channel, &channel->receiving);
}

void channel_close(channel_t *channel)
{
    if (!channel)
        return;
    for (int i = 0; i < channel->geometry.members; i++) {
        queues_free(&channel->peers[i].stash, free);
        mapping_release(&channel->peers[i].mapping);
    }
    mapping_release(&channel->mapping);
    free(channel);
}

ticket_t channel_ticket(const channel_t *channel)
{
    return channel->mapping.ticket;
}

static void connect_to(channel_t *channel, int member)
{
    peer_t *peer = &channel->peers[member];

    peer->arena = peer->mapping.memory;
    peer->in = mailbox_to(peer->arena, channel->member);
    peer->out = mailbox_to(channel->arena, member);
    peer->ours = &channel->arena->acks[member];
    peer->theirs = &peer->arena->acks[channel->member];
    peer->ring = ring_of(peer->arena).memory;
    mapping_touch(peer->in.cells, mailbox_bytes(&peer->arena->geometry));
}

bool channel_meet(channel_t *channel, int peer, const ticket_t *ticket)
{
    bool mapped = ticket && mapping_attach(&channel->peers[peer].mapping, ticket);

    if (mapped)
        connect_to(channel, peer);
    atomic_store_explicit(&channel->arena->acks[peer].meeting,
                          mapped ? MEETING_MAPPED : MEETING_DECLINED, memory_order_release);
    return mapped;
}

bool channel_links(channel_t *channel, int peer)
{
    const ack_t *theirs = channel->peers[peer].theirs;

    while (theirs && theirs->meeting == MEETING_DUE)
        sched_yield();
    return theirs && theirs->meeting == MEETING_MAPPED;
}

board_t *channel_board(channel_t *channel, int member)
{
    return &(member == channel->member ? channel->arena : channel->peers[member].arena)->board;
}

/* The peers read the heap's place only after a later message of ours. */
void channel_map_heap(channel_t *channel, heap_t own, int peer, char *mapping)
{
    side_lock(channel, &channel->sending);
    if (!channel->arena->heap.base)
        channel->arena->heap = own;
    side_unlock(channel, &channel->sending);
    channel->peers[peer].mapped_heap = mapping;
}
