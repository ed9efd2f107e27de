// crypto: pbkdf2, the classic way to keep the pool busy, with hashes and random bytes.
// The random bytes are the page's own, which repeat on the virtual clock: they keep no secrets.
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/node/pool/work.h"

enum { ROUNDS_PER_STEP = 1000, MAX_KEY_BYTES = 1 << 26, HASH_STEP_BYTES = 1 << 20 };

// NULL once the scope has failed.
static const EVP_MD *find_digest(scope *s, JSValueConst name, const char *label) {
    const char *text = expect_string(s, name, label);
    // Its clean-up at exit would run while the pool of a closed page may still be hashing.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
    const EVP_MD *digest = EVP_get_digestbyname(text);
    if (!digest || (EVP_MD_get_flags(digest) & EVP_MD_FLAG_XOF)) {
        throw_error(s, TYPE_ERROR, "ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: %s", text);
    }
    return s->failed ? NULL : digest;
}

// NULL if the library refuses.
static EVP_MAC_CTX *start_hmac(const EVP_MD *digest, bytes key) {
    EVP_MAC *hmac = EVP_MAC_fetch(NULL, OSSL_MAC_NAME_HMAC, NULL);
    EVP_MAC_CTX *mac = hmac ? EVP_MAC_CTX_new(hmac) : NULL;
    OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(
                                   OSSL_MAC_PARAM_DIGEST, (char *)EVP_MD_get0_name(digest), 0),
                               OSSL_PARAM_construct_end()};
    EVP_MAC_free(hmac);
    if (mac && !EVP_MAC_init(mac, key.data, key.length, parameters)) {
        EVP_MAC_CTX_free(mac);
        return NULL;
    }
    return mac;
}

static JSValueConst throw_unsupported(scope *s) {
    return throw_error(s, PLAIN_ERROR, NULL, "Digest method not supported");
}

// ---- pbkdf2. The library's own function cannot be stopped, so its loop is here (RFC 8018, 5.2).

typedef struct {
    work work;
    EVP_MAC_CTX *mac;
    bytes salt; // with room for the number of the block after it
    bytes key;
    int64_t rounds;
    ll_time round_cost;
} derivation;

// Returns false if it was stopped.
static bool derive_block(derivation *self, uint32_t number, uint8_t *block, size_t *size) {
    uint8_t link[EVP_MAX_MD_SIZE];
    for (size_t i = 0; i < 4; i++) {
        self->salt.data[self->salt.length + i] = (uint8_t)(number >> (24 - 8 * i));
    }
    for (int64_t round = 0; round < self->rounds; round++) {
        int64_t left = self->rounds - round;
        if (round % ROUNDS_PER_STEP == 0 &&
            !work_progress(&self->work, ll_time_min(left, ROUNDS_PER_STEP) * self->round_cost)) {
            return false;
        }
        EVP_MAC_init(self->mac, NULL, 0, NULL);
        EVP_MAC_update(self->mac, round == 0 ? self->salt.data : link,
                       round == 0 ? self->salt.length + 4 : *size);
        EVP_MAC_final(self->mac, link, size, sizeof(link));
        for (size_t i = 0; i < *size; i++) {
            block[i] ^= link[i];
        }
    }
    return *size > 0;
}

static void derive(work *base) {
    derivation *self = (derivation *)base;
    size_t size = 0;
    uint32_t number = 1;
    for (size_t done = 0; done < self->key.length && self->mac; done += size) {
        uint8_t block[EVP_MAX_MD_SIZE] = {0};
        if (!derive_block(self, number++, block, &size)) {
            return;
        }
        memcpy(self->key.data + done, block,
               size < self->key.length - done ? size : self->key.length - done);
    }
}

static JSValueConst give_key(scope *s, work *base) {
    const derivation *self = (derivation *)base;
    return self->mac ? buffer_copy_of(s, self->key.data, self->key.length) : throw_unsupported(s);
}

static void discard_derivation(work *base) {
    derivation *self = (derivation *)base;
    EVP_MAC_CTX_free(self->mac);
    free(self->salt.data);
    free(self->key.data);
}

static const work_kind derivation_kind = {sizeof(derivation), derive, give_key, discard_derivation};

static JSValueConst pbkdf2(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    const EVP_MD *digest = find_digest(s, scope_argument(s, 4), "digest");
    double rounds = expect_integer(s, scope_argument(s, 2), "iterations", 1, INT32_MAX);
    size_t length = (size_t)expect_integer(s, scope_argument(s, 3), "keylen", 0, MAX_KEY_BYTES);
    bytes password = bytes_of(s, scope_argument(s, 0), ENCODING_NONE, "password");
    bytes salt = bytes_of(s, scope_argument(s, 1), ENCODING_NONE, "salt");
    derivation *self = work_create(s, &derivation_kind, "crypto.pbkdf2", salt.length + length);
    if (self) {
        self->mac = start_hmac(digest, password);
        self->salt =
            (bytes){memcpy(ll_alloc(salt.length + 4, 1), salt.data, salt.length), salt.length};
        self->key = (bytes){ll_alloc(length + 1, 1), length};
        self->rounds = (int64_t)rounds;
        self->round_cost = EVP_MD_get_block_size(digest) > 64 ? 300 : 140;
    }
    return work_run(s, (work *)self, callback);
}

// ---- Hashes

typedef struct {
    bind_object object;
    EVP_MD_CTX *digest; // one of the two, until digest() ends it
    EVP_MAC_CTX *mac;
} hash;

static void end_hash(void *data) {
    hash *self = data;
    EVP_MD_CTX_free(self->digest);
    EVP_MAC_CTX_free(self->mac);
    self->digest = NULL;
    self->mac = NULL;
}

static bool is_open(scope *s, const hash *self) {
    if (!self->digest && !self->mac) {
        throw_error(s, PLAIN_ERROR, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    }
    return scope_goes_on(s);
}

static JSValueConst update(scope *s) {
    hash *self = s->data;
    bytes data = bytes_of(s, scope_argument(s, 0), encoding_find(s, scope_argument(s, 1)), "data");
    for (size_t done = 0; is_open(s, self) && done < data.length; done += HASH_STEP_BYTES) {
        size_t step = data.length - done < HASH_STEP_BYTES ? data.length - done : HASH_STEP_BYTES;
        if (self->mac) {
            EVP_MAC_update(self->mac, data.data + done, step);
        } else {
            EVP_DigestUpdate(self->digest, data.data + done, step);
        }
        ll_loop_charge(node_of(s)->loop, (ll_time)step);
    }
    return s->self;
}

static JSValueConst give_digest(scope *s) {
    hash *self = s->data;
    encoding kind = encoding_find(s, scope_argument(s, 0));
    uint8_t value[EVP_MAX_MD_SIZE] = {0};
    size_t size = 0;
    if (is_open(s, self) && self->mac) {
        EVP_MAC_final(self->mac, value, &size, sizeof(value));
    } else if (!s->failed && EVP_DigestFinal_ex(self->digest, value, NULL)) {
        size = (size_t)EVP_MD_CTX_get_size(self->digest);
    }
    end_hash(self);
    ll_loop_charge(node_of(s)->loop, LL_US);
    return buffer_or_string(s, (bytes){value, size}, kind);
}

static const bind_member hash_members[] = {
    METHOD("update", update), METHOD("digest", give_digest), {0}};
static const bind_class hash_class = {.name = "Hash",
                                      .size = sizeof(hash),
                                      .finalize = end_hash,
                                      .style = CLASS_SYNTAX,
                                      .members = hash_members};

static const bind_class hmac_class = {.name = "Hmac", .style = CLASS_SYNTAX, .parent = &hash_class};

// With a true magic it is createHmac().
static JSValueConst create_hash(scope *s) {
    const EVP_MD *digest = find_digest(s, scope_argument(s, 0), "algorithm");
    bytes key = s->magic ? bytes_of(s, scope_argument(s, 1), ENCODING_NONE, "key") : (bytes){0};
    hash *self = class_new(s, s->magic ? &hmac_class : &hash_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    self->mac = s->magic ? start_hmac(digest, key) : NULL;
    self->digest = s->magic ? NULL : EVP_MD_CTX_new();
    bool is_ready = self->mac || (self->digest && EVP_DigestInit_ex(self->digest, digest, NULL));
    return is_ready ? value_of(self) : throw_unsupported(s);
}

static JSValueConst hash_at_once(scope *s) {
    JSValueConst started = scope_invoke(s, create_hash(s), "update", ARGS(scope_argument(s, 1)));
    JSValueConst output = scope_argument(s, 2);
    if (JS_IsObject(output)) {
        output = scope_get(s, output, "outputEncoding");
    }
    return scope_invoke(s, started, "digest",
                        ARGS(JS_IsUndefined(output) ? scope_string(s, "hex") : output));
}

// ---- Random values

static void wait_for_bytes(work *self) {
    work_progress(self, LL_US + (ll_time)self->weight / 4);
}

static JSValueConst give_bytes(scope *s, work *self) {
    bytes room;
    JSValueConst buffer = buffer_allocate(s, (size_t)scope_number(s, self->kept), &room);
    for (size_t done = 0; done < room.length; done += sizeof(uint64_t)) {
        uint64_t bits = engine_random(s->engine);
        memcpy(room.data + done, &bits,
               room.length - done < sizeof(bits) ? room.length - done : sizeof(bits));
    }
    return buffer;
}

static const work_kind random_kind = {sizeof(work), wait_for_bytes, give_bytes, NULL};

static JSValueConst random_bytes(scope *s) {
    double size = expect_integer(s, scope_argument(s, 0), "size", 0, INT32_MAX);
    JSValueConst callback = scope_argument(s, 1);
    if (!JS_IsUndefined(callback)) {
        expect_function(s, callback, "callback");
    }
    work *self = work_create(s, &random_kind, "crypto.randomBytes", (size_t)size);
    if (self) {
        self->kept = number_value(size);
    }
    return work_run(s, self, callback);
}

static JSValueConst random_integer(scope *s) {
    bool calls_back = s->count > 1 && scope_is_function(s, s->arguments[s->count - 1]);
    bool has_low = s->count - calls_back > 1;
    double low = has_low ? expect_integer(s, scope_argument(s, 0), "min", -0x1p53, 0x1p53 - 1) : 0;
    double high = expect_integer(s, scope_argument(s, has_low), "max", low + 1, low + 0x1p48);
    JSValueConst value =
        number_value(low + (double)(engine_random(s->engine) % (uint64_t)(high - low)));
    if (calls_back) {
        tick_queue(s, s->arguments[s->count - 1], ARGS(JS_UNDEFINED, value));
    }
    return calls_back ? JS_UNDEFINED : value;
}

static JSValueConst ask_web_crypto(scope *s) {
    return scope_invoke(s, s->captured[0], scope_text(s, s->captured[1], NULL), REST(s, 0));
}

static const bind_member members[] = {
    METHOD_AS("pbkdf2", pbkdf2, FORM_CALLBACK),
    METHOD_AS("pbkdf2Sync", pbkdf2, FORM_SYNC),
    METHOD_AS("createHash", create_hash, false),
    METHOD_AS("createHmac", create_hash, true),
    METHOD("hash", hash_at_once),
    METHOD("randomBytes", random_bytes),
    METHOD("randomInt", random_integer),
    {0},
};

static JSValueConst build(scope *s) {
    static const char *const shared[] = {"randomUUID", "getRandomValues"};
    JSValueConst exports = unmodelled_object(s, "crypto");
    define_members(s, exports, members);
    for (size_t i = 0; i < LL_COUNT(shared); i++) {
        scope_put(s, exports, shared[i],
                  define_closure(s, ask_web_crypto, 0,
                                 ARGS(scope_global(s, "crypto"), scope_string(s, shared[i]))));
    }
    return exports;
}

const node_module crypto_module = {.name = "crypto", .build = build};
