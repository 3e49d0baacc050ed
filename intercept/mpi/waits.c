/*
 * Tells waiting from transfer, as docs/waits.md describes. A wait for a rank on the board is
 * measured. Any other is estimated here, or from specimens when the ranks' results are read.
 */
#include "intercept/mpi/waits.h"

#include "intercept/mpi/board.h"
#include "intercept/mpi/tally.h"
#include "runtime/core/tag.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/sparse.h"

/* Reading a seat costs some cache misses, so a call is looked into only if it took far longer. */
static const double BRIEF_SECONDS = 2e-6, BRIEF_SECONDS_PER_SEAT = 0.5e-6;

/* No transfer is taken to be slower than one over Gigabit Ethernet. */
static const double SLOWEST_LATENCY = 200e-6, SLOWEST_BYTES_PER_SECOND = 100e6;

/* MPI libraries send this much without waiting for the receiver. */
enum { EAGER_BYTES = 4096 };

/*
 * A channel is a communicator, two ranks and a tag. Its messages arrive in order, so both ends can
 * number them alike. Programs may use any number of tags, so channels share a few lanes.
 */
enum { LANES = 64 };

struct lanes {
    struct {
        uint32_t count, channel; /* of the last message */
    } out[LANES];
    uint32_t in[LANES];
};

bool telling_waits;
static int own_rank;
double ticks_per_second;
static uint64_t brief_ticks, brief_ticks_per_seat;
static struct sparse lanes_by_peer;

__thread struct activity own_activity __attribute__((tls_model("initial-exec")));

static __thread struct {
    /* The large sends since it last finished any. */
    uint64_t bytes_under_way;
    int receiver; /* of all those, or NO_PEER */
} self __attribute__((tls_model("initial-exec")));

/* A child has its parent's entries mapped, and no part in the job. */
static void stop_telling(void)
{
    telling_waits = false;
}

void waits_start(int rank, int size)
{
    board_close(rank, size);
    own_rank = rank;
    ticks_per_second = 1 / corescope_measure_tick();
    brief_ticks = (uint64_t)(BRIEF_SECONDS * ticks_per_second);
    brief_ticks_per_seat = (uint64_t)(BRIEF_SECONDS_PER_SEAT * ticks_per_second);
    corescope_on_fork(stop_telling);
    telling_waits = true;
}

void lose_count(void)
{
    own_seat->has_lost_count = true;
}

/* ---- Posting ---- */

static inline uint64_t channel_of(uint64_t communicator, int sender, int receiver, int tag)
{
    uint64_t ends = (uint64_t)sender << 32 | (uint32_t)receiver;
    return communicator + ends * 0x9e3779b97f4a7c15U + (uint64_t)tag * 0xbf58476d1ce4e5b9U;
}

/* Neighbouring tags get different lanes, and so do multiples of a power of two. */
static inline size_t lane_of(uint64_t communicator, int tag)
{
    return (communicator + (unsigned)(tag + (tag >> 6) + (tag >> 12) + (tag >> 18))) % LANES;
}

static inline uint64_t specimen_name(uint64_t key, uint32_t number)
{
    return tag_mix(tag_mix(0, key), number) >> (64 - SPECIMEN_NAME_BITS);
}

static void offer(const struct call *call, struct specimen specimen)
{
    if (!call->where || !tally_wants_specimen(call->where, specimen.name) ||
        !tally_has_site(call->where))
        return;
    specimen.activity = activity_leading(&own_activity, call->entered);
    tally_specimen(call->where, specimen);
}

static inline void post(struct call *call, enum notice_type type, uint64_t key, uint32_t number,
                        bool follows_own)
{
    int32_t site = tally_site(call->where);
    struct notice *notice = board_begin_notice(call->entered, type, key, site,
                                               corescope_thread ? corescope_thread->number : 0);
    notice->number = number;
    notice->follows_own = follows_own;
    board_post();
    call->has_posted = true;
}

/* NULL unless the messages of this peer can be found on the board. */
static inline const struct seat *counted_seat(int peer)
{
    const struct seat *seat = board_seat(peer);
    return seat && !seat->has_lost_count && !own_seat->has_lost_count ? seat : NULL;
}

void announce_send(struct call *call, const struct profiler_message *message)
{
    struct lanes *lanes = telling_waits && message->peer >= 0
                              ? sparse_at(&lanes_by_peer, (size_t)message->peer, sizeof *lanes)
                              : NULL;
    if (!lanes)
        return;
    uint64_t channel = channel_of(message->communicator, own_rank, message->peer, message->tag);
    lock_calls();
    __auto_type lane = &lanes->out[lane_of(message->communicator, message->tag)];
    uint32_t number = lane->count++;
    post(call, NOTICE_MESSAGE, channel, number, lane->channel == (uint32_t)channel);
    lane->channel = (uint32_t)channel;
    if (!board_seat(message->peer))
        offer(call, (struct specimen){specimen_name(channel, number), .role = SPECIMEN_SENT});
    unlock_calls();
    if (message->bytes > EAGER_BYTES && !call->only_sends) {
        self.receiver =
            !self.bytes_under_way || self.receiver == message->peer ? message->peer : NO_PEER;
        self.bytes_under_way += message->bytes;
    }
}

void await_message(struct awaited *awaited, struct communicator communicator, int source, int tag,
                   bool takes_it)
{
    int peer = tag < 0 ? NO_PEER : communicator_peer(communicator, source);
    struct lanes *lanes =
        telling_waits && peer >= 0 ? sparse_at(&lanes_by_peer, (size_t)peer, sizeof *lanes) : NULL;
    if (!lanes)
        return;
    lock_calls();
    uint32_t *count = &lanes->in[lane_of(communicator.identity, tag)];
    awaited->type = AWAITS_MESSAGE;
    awaited->party = peer;
    awaited->number = *count;
    awaited->key = channel_of(communicator.identity, peer, own_rank, tag);
    awaited->status = NULL;
    awaited->bytes = 0;
    *count += takes_it;
    unlock_calls();
}

/* Whether all that the call waits for are on the board. */
static bool is_seated(struct membership *membership)
{
    if (!membership->seating) {
        int seated = 0;
        while (seated < membership->count && board_seat(membership->ranks[seated]))
            seated++;
        membership->seating = seated == membership->count ? ALL_SEATED : NOT_ALL_SEATED;
    }
    return membership->seating == ALL_SEATED;
}

static inline void await_members(struct awaited *awaited, struct communicator communicator,
                                 enum flow flow, int root, bool blocks)
{
    const struct membership *membership = awaited->membership = communicator.membership;
    int peer = communicator_peer(communicator, root);
    awaited->type = AWAITS_MEMBERS;
    /* On an intercommunicator, the caller's own side can hold it up as well. */
    awaited->party = flow == TO_ROOT ? membership->peer_count : membership->count;
    awaited->number = 0;
    awaited->status = NULL;
    awaited->bytes = 0;
    if (flow == AMONG_ALL && blocks && membership->count == membership->peer_count) {
        awaited->type = AWAITS_ALL;
    } else if (flow == FROM_ROOT) {
        awaited->type = peer >= 0 && peer != own_rank ? AWAITS_ROOT : AWAITS_NOTHING;
        awaited->party = peer;
    } else if (flow == TO_ROOT && root != MPI_ROOT && peer != own_rank) {
        awaited->type = AWAITS_NOTHING;
    } else if (flow == FROM_LOWER) {
        awaited->party = membership->own_position;
        awaited->type = awaited->party ? AWAITS_MEMBERS : AWAITS_NOTHING;
    }
}

void arrive(struct call *call, MPI_Comm comm, enum flow flow, int root)
{
    const struct living_communicator *living = communicator_living(comm);
    struct awaited *awaited = &call->awaited;
    if (!telling_waits || !living->communicator.membership)
        return;
    await_members(awaited, living->communicator, flow, root, !call->site->nonblocking);
    lock_calls();
    uint64_t key = awaited->key = tag_mix(living->communicator.identity, ++*living->collectives);
    post(call, NOTICE_ARRIVAL, key, 0, true);
    if (!is_seated(living->communicator.membership) && !awaited->type)
        offer(call, (struct specimen){specimen_name(key, 0), .role = SPECIMEN_SENT});
    unlock_calls();
}

/* ---- Settling ---- */

/* What is known about one call, from all that it waited for. */
struct inquiry {
    const struct call *call;
    uint64_t from, to;
    enum wait_kind kind;
    /* The last of those on the board, if any came after `from`. */
    int late_rank;
    struct notice late;
    /* The others. */
    int unseen_count, unseen_rank; /* NO_PEER if they differ */
    uint64_t unseen_name, bytes;
    int steps; /* how many transfers may follow one another */
};

static void add_unseen(struct inquiry *inquiry, const struct awaited *awaited, int rank)
{
    inquiry->unseen_rank =
        !inquiry->unseen_count++ || inquiry->unseen_rank == rank ? rank : NO_PEER;
    inquiry->unseen_name = specimen_name(awaited->key, awaited->number);
    if (!inquiry->late.time)
        inquiry->kind = awaited->type == AWAITS_MESSAGE ? WAIT_LATE_SENDER : WAIT_LATE_ARRIVAL;
}

static void ask(struct inquiry *inquiry, const struct awaited *awaited, int rank)
{
    bool is_message = awaited->type == AWAITS_MESSAGE;
    const struct seat *seat = is_message ? counted_seat(rank) : board_seat(rank);
    struct notice notice = {.key = awaited->key,
                            .number = awaited->number,
                            .type = is_message ? NOTICE_MESSAGE : NOTICE_ARRIVAL};
    enum board_answer answer =
        seat ? board_find(seat, inquiry->from, inquiry->to, &notice) : BOARD_FORGOT;
    if (answer == BOARD_FORGOT)
        add_unseen(inquiry, awaited, rank);
    if (answer != BOARD_LATE || notice.time <= inquiry->late.time)
        return;
    inquiry->late = notice;
    inquiry->late_rank = rank;
    inquiry->kind = is_message ? WAIT_LATE_SENDER : WAIT_LATE_ARRIVAL;
}

/* How many seats it takes to settle this. */
static inline int seats_for(const struct awaited *awaited)
{
    return awaited->type >= AWAITS_MEMBERS && awaited->membership->seating == ALL_SEATED
               ? awaited->party
               : awaited->type != AWAITS_NOTHING;
}

static void inquire(struct inquiry *inquiry, const struct awaited *awaited)
{
    if (!awaited->type)
        return;
    inquiry->bytes += awaited->status ? bytes_in(awaited->status) : awaited->bytes;
    if (awaited->type != AWAITS_MESSAGE)
        inquiry->steps = 32 - __builtin_clz((unsigned)awaited->membership->count);
    if (awaited->type < AWAITS_MEMBERS) {
        ask(inquiry, awaited, awaited->party);
    } else if (awaited->membership->seating == ALL_SEATED || awaited->party <= 2) {
        for (int i = 0; i < awaited->party; i++)
            if (awaited->membership->ranks[i] != own_rank)
                ask(inquiry, awaited, awaited->membership->ranks[i]);
    } else {
        add_unseen(inquiry, awaited, NO_PEER);
    }
}

static bool finishes_sends(const struct call *call)
{
    for (int i = 0; call->watched && i < call->request_count; i++)
        if (call->watched[i].is_complete && !call->watched[i].awaited.type)
            return true;
    return call->send.peer != NO_PEER && call->awaited.type;
}

/* The site's quickest call of about this size, which may be the present one. */
static uint64_t quickest(struct site *site, uint64_t bytes, uint64_t ticks)
{
    int octave = 63 - __builtin_clzll(bytes | 64);
    uint32_t size_class = (uint32_t)(4 * octave) + (bytes >> (octave - 2) & 3);
    __auto_type known = &site->quickest[(size_class + (uint32_t)octave) % SITE_SIZE_CLASSES];
    if (known->size_class != size_class || ticks < known->ticks)
        known->ticks = ticks;
    known->size_class = size_class;
    return known->ticks;
}

/* The wait is the call less its transfer. That lies between nothing and the slowest. */
static struct live_wait estimate(const struct inquiry *inquiry)
{
    uint64_t sent = finishes_sends(inquiry->call) ? self.bytes_under_way : 0;
    uint64_t ticks = inquiry->to - inquiry->from, bytes = inquiry->bytes + sent;
    double slowest = (SLOWEST_LATENCY + (double)bytes / SLOWEST_BYTES_PER_SECOND) * inquiry->steps *
                     ticks_per_second;
    uint64_t most = slowest < (double)ticks ? (uint64_t)slowest : ticks;
    uint64_t usual = quickest(inquiry->call->where, bytes, ticks);
    uint64_t transfer = usual < most ? usual : most;
    /* The call may as well have waited for another rank to receive. */
    bool is_sure = !sent || self.receiver == inquiry->unseen_rank;
    return (struct live_wait){
        .kind = inquiry->kind,
        .late = {is_sure && inquiry->unseen_rank >= 0 ? inquiry->unseen_rank : LIVE_NONE, LIVE_NONE,
                 LIVE_NONE},
        .is_estimate = true,
        .calls = ticks > transfer,
        .ticks = ticks - transfer,
        .error_ticks = most - transfer > transfer ? most - transfer : transfer};
}

static void conclude(const struct inquiry *inquiry)
{
    struct site *site = inquiry->call->where;
    uint64_t seen = inquiry->late.time ? inquiry->late.time - inquiry->from : 0;
    struct live_wait wait = inquiry->unseen_count ? estimate(inquiry) : (struct live_wait){0};
    if (seen && seen + wait.error_ticks >= wait.ticks) {
        struct lateness late = {
            inquiry->late_rank, inquiry->late.subject,
            board_activity(board_seat(inquiry->late_rank), inquiry->from, &inquiry->late)};
        tally_wait(site, (struct live_wait){
                             .kind = inquiry->kind, .late = late, .calls = 1, .ticks = seen});
        site->totals->untold_ticks += inquiry->unseen_count ? inquiry->to - inquiry->late.time : 0;
    } else if (inquiry->unseen_count) {
        tally_wait(site, wait);
        if (wait.late.rank != LIVE_NONE && wait.ticks)
            offer(inquiry->call, (struct specimen){inquiry->unseen_name, wait.ticks,
                                                   SPECIMEN_RECEIVED, .party = wait.late.rank});
    }
}

__attribute__((noinline)) static void look_into(const struct call *call, uint64_t now)
{
    struct inquiry inquiry = {call, call->entered, now, .steps = 1};
    inquire(&inquiry, &call->awaited);
    for (int i = 0; call->watched && i < call->request_count; i++)
        if (call->watched[i].is_complete)
            inquire(&inquiry, &call->watched[i].awaited);
    conclude(&inquiry);
}

static __attribute__((noinline)) void sample(const struct call *call, uint64_t ticks)
{
    const struct awaited *awaited = &call->awaited;
    call->where->totals->sampled_calls++;
    call->where->totals->sampled_ticks += ticks;
    offer(call,
          (struct specimen){specimen_name(awaited->key, 0), ticks, SPECIMEN_MET,
                            .party = awaited->party, .group = (uint32_t)awaited->membership->hash});
}

/* False if the call depended on no other rank. */
static inline bool settle(const struct call *call, uint64_t now)
{
    uint64_t seats = (uint64_t)seats_for(&call->awaited), ticks = now - call->entered;
    for (int i = 0; call->watched && i < call->request_count; i++)
        seats += call->watched[i].is_complete ? (uint64_t)seats_for(&call->watched[i].awaited) : 0;
    if (!seats || !call->is_timed || !tally_has_site(call->where))
        return seats;
    struct live_site *totals = call->where->totals;
    totals->calls++;
    totals->ticks += ticks;
    if (call->awaited.type == AWAITS_ALL && call->awaited.membership->seating != ALL_SEATED)
        sample(call, ticks);
    else if (ticks < brief_ticks + seats * brief_ticks_per_seat)
        totals->untold_ticks += ticks;
    else
        look_into(call, now);
    return true;
}

/* ---- Each call ---- */

void waits_end_work(const struct call *call)
{
    lock_calls();
    if (telling_waits)
        activity_end_work(&own_activity, call->entered);
    unlock_calls();
}

/* Threads that only ask for their rank may do so at any time, and must stay off the board. */
void waits_conclude(const struct call *call, uint64_t now)
{
    struct activity *activity = &own_activity;
    if (!telling_waits || now < call->entered)
        return;
    lock_calls();
    bool has_depended = call->has_succeeded && settle(call, now);
    if (!activity->left && (has_depended || call->has_posted || call->starts_mpi))
        activity_start(activity, now, ticks_per_second);
    else if (activity->left && now - call->entered >= activity->shortest)
        activity_end_call(activity, call->where, call->entered, now);
    unlock_calls();
    if (has_depended)
        activity_catch_up(activity);
    if (self.bytes_under_way && finishes_sends(call))
        self.bytes_under_way = 0;
}
