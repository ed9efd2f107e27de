// The URL standard's host parser: domains, IPv4 and IPv6 addresses, and opaque hosts.
#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/url/internal.h"
#include "loop/memory.h"

#define FORBIDDEN_IN_HOST "\t\n\r #/:<>?@[\\]^|"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

enum { IPV4_PARTS = 4, IPV6_PIECES = 8 };

// inet_ntop() would write some addresses with dots, which a URL never does.
static void write_ipv6(strbuf *out, const uint16_t pieces[IPV6_PIECES]) {
    int gap = -1; // the first of the longest runs of zeros
    int gap_length = 1;
    for (int i = 0, run = 0; i < IPV6_PIECES; i++) {
        run = pieces[i] == 0 ? run + 1 : 0;
        if (run > gap_length) {
            gap = i + 1 - run;
            gap_length = run;
        }
    }
    strbuf_add(out, gap == 0 ? "[:" : "[");
    for (int i = 0; i < IPV6_PIECES; i++) {
        if (i == gap) {
            strbuf_add(out, ":");
            i += gap_length - 1;
        } else {
            strbuf_printf(out, "%x%s", ntohs(pieces[i]), i + 1 < IPV6_PIECES ? ":" : "");
        }
    }
    strbuf_add(out, "]");
}

static url_status read_ipv6(strbuf *out, char *host) {
    uint16_t pieces[IPV6_PIECES];
    char *last = host + strlen(host) - 1;
    if (*last != ']' || strchr(host, '%')) {
        return URL_INVALID;
    }
    *last = '\0';
    if (inet_pton(AF_INET6, host + 1, pieces) != 1) {
        return URL_INVALID;
    }
    write_ipv6(out, pieces);
    return URL_VALID;
}

// Whether the label is all digits, or all hexadecimal ones after "0x".
static bool is_numeric(const char *label) {
    size_t length = strcspn(label, ".");
    if (starts_with(label, "0x")) {
        return 2 + strspn(label + 2, HEX_DIGITS) == length;
    }
    return length > 0 && strspn(label, DIGITS) == length;
}

static bool ends_in_number(const char *domain) {
    const char *label = domain + strlen(domain) - 1;
    while (label > domain && label[-1] != '.') {
        label--;
    }
    return is_numeric(label);
}

// Up to four numbers, in C's three bases. The last fills all the bytes that are left.
static url_status read_ipv4(strbuf *out, const char *domain) {
    uint32_t address = 0;
    for (int part = 0; *domain; part++) {
        size_t length = strcspn(domain, ".");
        char *end = NULL;
        unsigned long long number = strtoull(domain, &end, 0);
        if (part == IPV4_PARTS || !is_numeric(domain) || (end != domain + length && *end != 'x')) {
            return URL_INVALID;
        }
        domain += length + (domain[length] == '.');
        int bits_left = 8 * (IPV4_PARTS - part);
        int bits = *domain ? 8 : bits_left;
        if (number >> bits != 0) {
            return URL_INVALID;
        }
        address |= (uint32_t)number << (bits_left - bits);
    }
    strbuf_printf(out, "%u.%u.%u.%u", address >> 24, address >> 16 & 0xff, address >> 8 & 0xff,
                  address & 0xff);
    return URL_VALID;
}

static url_status read_domain(strbuf *out, char *domain, size_t length) {
    bool is_ascii = true;
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)domain[i];
        if (byte < ' ' || strchr(FORBIDDEN_IN_HOST "%\x7f", byte)) {
            return URL_INVALID;
        }
        is_ascii &= byte <= '~';
        domain[i] = (char)tolower(byte);
    }
    if (!is_ascii || starts_with(domain, "xn--") || strstr(domain, ".xn--")) {
        return URL_NEEDS_IDNA;
    }
    if (length == 0) {
        return URL_INVALID;
    }
    if (ends_in_number(domain)) {
        return read_ipv4(out, domain);
    }
    strbuf_add(out, domain);
    return URL_VALID;
}

url_status url_read_host(strbuf *out, const char *text, size_t length, bool is_special) {
    if (memchr(text, '\0', length)) {
        return URL_INVALID;
    }
    char *host = ll_strndup(text, length);
    url_status status = URL_INVALID;
    if (host[0] == '[') {
        status = read_ipv6(out, host);
    } else if (is_special) {
        char *domain = url_decode(host, &length);
        status = read_domain(out, domain, length);
        free(domain);
    } else if (!strpbrk(host, FORBIDDEN_IN_HOST)) {
        url_encode(out, host, length, "");
        status = URL_VALID;
    }
    free(host);
    return status;
}
