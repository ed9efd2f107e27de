// The two endpoints, as the jobs that their JavaScript would queue. An export awaits a query, whose
// reply is I/O, and then does the same amount of work in one of five ways.
#include <assert.h>

#include "app/model/server/instance.h"

// What Node's HTTP layer spends on a request.
#define READ_COST (50 * LL_US)
#define WRITE_COST (50 * LL_US)

#define SLICE (5 * LL_MS)
// A stream works on a batch of rows, and only then asks its cursor for the next.
#define BATCH (2 * LL_MS)
#define NEXT_BATCH (1 * LL_MS)

size_t server_piece_count(server_handler handler) {
    if (handler == SERVER_STREAMING) {
        return SERVER_WORK / BATCH;
    }
    return handler == SERVER_SLICES ? SERVER_WORK / SLICE : 1;
}

void server_work(ll_loop *loop, server_exchange *exchange) {
    assert(exchange->pieces_done < exchange->instance->run->piece_count);
    exchange->request->pieces[exchange->pieces_done++] = ll_loop_now(loop);
    ll_loop_spend(loop, SERVER_WORK / (ll_time)exchange->instance->run->piece_count);
}

static bool has_more_work(const server_exchange *exchange) {
    return exchange->pieces_done < exchange->instance->run->piece_count;
}

void server_respond(ll_loop *loop, ll_job *job) {
    ll_loop_spend(loop, WRITE_COST);
    server_clients_answer((server_exchange *)job);
}

// Blocking is the case of one slice.
static void work_in_slices(ll_loop *loop, ll_job *job) {
    server_exchange *exchange = (server_exchange *)job;
    server_work(loop, exchange);
    if (has_more_work(exchange)) {
        ll_node_set_immediate(loop, server_next_step(exchange, "slice", work_in_slices));
    } else {
        server_respond(loop, job);
    }
}

static void work_on_batch(ll_loop *loop, ll_job *job) {
    server_exchange *exchange = (server_exchange *)job;
    server_work(loop, exchange);
    if (!has_more_work(exchange)) {
        server_respond(loop, job);
        return;
    }
    ll_loop_spend(loop, WRITE_COST);
    ll_time now = ll_loop_now(loop);
    if (exchange->pieces_done == 1) {
        exchange->request->first_byte = now + SERVER_NETWORK;
    }
    ll_loop_post_at(loop, server_next_step(exchange, "rows", work_on_batch), LL_QUEUE_POLL,
                    now + NEXT_BATCH);
}

static void note_pool_start(ll_pool_work *work, const atomic_bool *stop) {
    (void)stop;
    server_exchange *exchange = (server_exchange *)work;
    exchange->request->pieces[0] = ll_loop_now(exchange->instance->loop);
}

static void work_on_pool(ll_loop *loop, ll_job *job) {
    server_exchange *exchange = (server_exchange *)job;
    server_next_step(exchange, "gzip", server_respond);
    exchange->pool_work.perform = note_pool_start;
    exchange->pool_work.cost = SERVER_WORK;
    ll_pool_submit(exchange->instance->pool, loop, &exchange->pool_work);
}

static void work_on_worker(ll_loop *loop, ll_job *job) {
    (void)loop;
    server_workers_submit((server_exchange *)job);
}

static void handle_export(ll_loop *loop, ll_job *job) {
    static void (*const after_query[SERVER_HANDLER_COUNT])(ll_loop *, ll_job *) = {
        [SERVER_BLOCKING] = work_in_slices,
        [SERVER_SLICES] = work_in_slices,
        [SERVER_POOL] = work_on_pool,
        [SERVER_WORKERS] = work_on_worker,
        [SERVER_STREAMING] = work_on_batch};
    server_exchange *exchange = (server_exchange *)job;
    exchange->request->read = ll_loop_now(loop);
    ll_loop_spend(loop, READ_COST);
    server_next_step(exchange, "export", after_query[exchange->instance->run->setup.handler]);
    ll_loop_post_at(loop, job, LL_QUEUE_POLL, ll_loop_now(loop) + SERVER_QUERY);
}

static void handle_check(ll_loop *loop, ll_job *job) {
    ((server_exchange *)job)->request->read = ll_loop_now(loop);
    ll_loop_spend(loop, READ_COST);
    server_respond(loop, job);
}

void server_receive_export(server_exchange *exchange, ll_time when) {
    ll_loop_post_at(exchange->instance->loop,
                    server_next_step(exchange, "GET /export", handle_export), LL_QUEUE_POLL, when);
}

void server_receive_check(server_exchange *exchange, ll_time when) {
    ll_loop_post_at(exchange->instance->loop,
                    server_next_step(exchange, "GET /health", handle_check), LL_QUEUE_POLL, when);
}
