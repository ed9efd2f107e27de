// libcrypto, loaded at the first call: on Linux, linking it looks up some 4,000 symbols.
// A function that has no line here makes the program link it at its start again.
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "app/base/forward.h"

#define LIBRARY "libcrypto.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)

// clang-format off
FORWARD(int, EVP_DecodeBlock, (unsigned char *t, const unsigned char *f, int n), (t, f, n))
FORWARD(int, EVP_DigestFinal_ex, (EVP_MD_CTX *ctx, unsigned char *md, unsigned *s), (ctx, md, s))
FORWARD(int, EVP_DigestInit_ex, (EVP_MD_CTX *ctx, const EVP_MD *type, ENGINE *impl), (ctx, type,
        impl))
FORWARD(int, EVP_DigestUpdate, (EVP_MD_CTX *ctx, const void *d, size_t cnt), (ctx, d, cnt))
FORWARD(int, EVP_EncodeBlock, (unsigned char *t, const unsigned char *f, int n), (t, f, n))
FORWARD_VOID(EVP_MAC_CTX_free, (EVP_MAC_CTX *ctx), (ctx))
FORWARD(EVP_MAC_CTX *, EVP_MAC_CTX_new, (EVP_MAC *mac), (mac))
FORWARD(EVP_MAC *, EVP_MAC_fetch, (OSSL_LIB_CTX *libctx, const char *algorithm,
        const char *properties), (libctx, algorithm, properties))
FORWARD(int, EVP_MAC_final, (EVP_MAC_CTX *ctx, unsigned char *out, size_t *outl, size_t outsize),
        (ctx, out, outl, outsize))
FORWARD_VOID(EVP_MAC_free, (EVP_MAC *mac), (mac))
FORWARD(int, EVP_MAC_init, (EVP_MAC_CTX *ctx, const unsigned char *key, size_t keylen,
        const OSSL_PARAM params[]), (ctx, key, keylen, params))
FORWARD(int, EVP_MAC_update, (EVP_MAC_CTX *ctx, const unsigned char *data, size_t datalen), (ctx,
        data, datalen))
FORWARD_VOID(EVP_MD_CTX_free, (EVP_MD_CTX *ctx), (ctx))
FORWARD(const EVP_MD *, EVP_MD_CTX_get0_md, (const EVP_MD_CTX *ctx), (ctx))
FORWARD(EVP_MD_CTX *, EVP_MD_CTX_new, (void), ())
FORWARD(const char *, EVP_MD_get0_name, (const EVP_MD *md), (md))
FORWARD(int, EVP_MD_get_block_size, (const EVP_MD *md), (md))
FORWARD(unsigned long, EVP_MD_get_flags, (const EVP_MD *md), (md))
FORWARD(int, EVP_MD_get_size, (const EVP_MD *md), (md))
FORWARD(const EVP_MD *, EVP_get_digestbyname, (const char *name), (name))
FORWARD(int, OPENSSL_hexchar2int, (unsigned char c), (c))
FORWARD(int, OPENSSL_init_crypto, (uint64_t opts, const OPENSSL_INIT_SETTINGS *settings), (opts,
        settings))
FORWARD(OSSL_PARAM, OSSL_PARAM_construct_end, (void), ())
FORWARD(OSSL_PARAM, OSSL_PARAM_construct_utf8_string, (const char *key, char *buf, size_t bsize),
        (key, buf, bsize))
// clang-format on
