#include "isolate/proxy.h"

#include "isolate/backlog.h"

#include <stdlib.h>

enum { FIRST_BLOCK = 256 };
_Static_assert(FIRST_BLOCK << 16 <= SWCL_MAX_OBJECTS, "the worker must accept every number");

static size_t block_size(size_t index) { return (size_t)FIRST_BLOCK << index; }

static void add_block(swcl_session *session) {
  swcl_proxies *proxies = &session->proxies;
  size_t index = proxies->block_count, size = block_size(index);
  swcl_proxy *block = index < SWCL_COUNT(proxies->blocks) ? calloc(size, sizeof *block) : NULL;
  if (!block) return;
  proxies->blocks[proxies->block_count++] = block;
  for (size_t i = size; i-- > 0;) {
    block[i].dispatch = proxies->dispatch;
    block[i].session = session;
    block[i].number = (uint32_t)(size - FIRST_BLOCK + i + 1);
    block[i].parent = proxies->free;
    proxies->free = &block[i];
  }
}

swcl_proxy *swcl_proxy_create(swcl_session *session, swcl_object_type type, swcl_proxy *parent) {
  swcl_proxies *proxies = &session->proxies;
  if (!proxies->free) add_block(session);
  swcl_proxy *proxy = proxies->free;
  if (!proxy) return NULL;
  proxies->free = proxy->parent;
  memset(&proxy->references, 0, sizeof *proxy - offsetof(swcl_proxy, references));
  proxy->type = type;
  proxy->references = 1;
  proxy->parent = parent ? swcl_proxy_hold(parent) : NULL;
  return proxy;
}

bool swcl_proxy_add_other(swcl_proxy *proxy, swcl_proxy *other) {
  swcl_proxy **others = realloc(proxy->others, (proxy->other_count + 1) * sizeof(swcl_proxy *));
  if (!others) return false;
  proxy->others = others;
  others[proxy->other_count++] = swcl_proxy_hold(other);
  return true;
}

// Nobody looks at what a release returns. If the link breaks here, the next call reports it.
void swcl_proxy_recall(swcl_proxy *proxy) {
  if (swcl_is_present(proxy))
    swcl_backlog_post(proxy->session, (swcl_command){.operation = SWCL_DO_RELEASE},
                      &(uint64_t){proxy->number}, sizeof(uint64_t), NULL);
  proxy->made_in = 0;
}

static void free_state(swcl_proxy *proxy) {
  swcl_farewell **end = &proxy->session->proxies.due;
  while (proxy->farewells && *end) end = &(*end)->next;
  if (proxy->farewells) *end = proxy->farewells;
  if (proxy->dispose) proxy->dispose(proxy);
  for (size_t i = 0; i < proxy->other_count; i++) swcl_proxy_let_go(proxy->others[i]);
  free(proxy->others);
  swcl_text_free(&proxy->creation);
  swcl_text_free(&proxy->answers);
  proxy->type = SWCL_NOTHING;
}

void swcl_proxy_let_go(swcl_proxy *proxy) {
  while (proxy && !proxy->session->proxies.freeing && --proxy->holds == 0 && !proxy->references) {
    swcl_proxies *proxies = &proxy->session->proxies;
    swcl_proxy *parent = proxy->parent;
    swcl_proxy_recall(proxy);
    free_state(proxy);
    swcl_proxy **list = proxy->session->gates ? &proxies->parked : &proxies->free;
    proxy->parent = *list;
    *list = proxy;
    proxy = parent;
  }
}

void swcl_proxies_unpark(swcl_proxies *proxies) {
  for (swcl_proxy *proxy; (proxy = proxies->parked); proxies->free = proxy) {
    proxies->parked = proxy->parent;
    proxy->parent = proxies->free;
  }
}

void swcl_proxy_release(swcl_proxy *proxy) {
  if (!proxy) return;
  proxy->references--;
  swcl_proxy_let_go(swcl_proxy_hold(proxy));
}

swcl_proxy *swcl_proxy_at(const swcl_proxies *proxies, const void *address) {
  for (size_t i = 0; i < proxies->block_count; i++) {
    uintptr_t distance = (uintptr_t)address - (uintptr_t)proxies->blocks[i];
    if (distance >= block_size(i) * sizeof(swcl_proxy) || distance % sizeof(swcl_proxy)) continue;
    swcl_proxy *proxy = &proxies->blocks[i][distance / sizeof(swcl_proxy)];
    return proxy->type != SWCL_NOTHING ? proxy : NULL;
  }
  return NULL;
}

void swcl_proxies_free(swcl_proxies *proxies) {
  proxies->freeing = true;
  for (size_t i = 0; i < proxies->block_count; i++)
    for (size_t j = 0; j < block_size(i); j++)
      if (proxies->blocks[i][j].type != SWCL_NOTHING) free_state(&proxies->blocks[i][j]);
  for (size_t i = 0; i < proxies->block_count; i++) free(proxies->blocks[i]);
  for (swcl_farewell *farewell; (farewell = proxies->due); free(farewell))
    proxies->due = farewell->next;
}

swcl_proxy *swcl_proxy_ancestor(swcl_proxy *proxy, swcl_object_type type) {
  while (proxy && proxy->type != type) proxy = proxy->parent;
  return proxy;
}
