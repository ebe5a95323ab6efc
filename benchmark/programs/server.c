// A server without its sockets. One thread queues batches of requests, and a pool of sixteen parses
// them, consults a shared table of sessions and formats the answers.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { WORKERS = 16, BATCHES = 2500, BATCH = 100, QUEUE = 64, SESSIONS = 4096 };

struct header {
  struct header *next;
  char *name, *value;
};

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER, has_work = PTHREAD_COND_INITIALIZER;
static char **queue[QUEUE];
static unsigned queued, taken;

static struct session {
  pthread_mutex_t lock;
  char *last_path;
} sessions[SESSIONS];

static void put(char **batch) {
  pthread_mutex_lock(&queue_lock);
  while (queued - taken == QUEUE)
    pthread_cond_wait(&has_room, &queue_lock);
  queue[queued++ % QUEUE] = batch;
  pthread_cond_signal(&has_work);
  pthread_mutex_unlock(&queue_lock);
}

static char **take(void) {
  pthread_mutex_lock(&queue_lock);
  while (queued == taken)
    pthread_cond_wait(&has_work, &queue_lock);
  char **batch = queue[taken++ % QUEUE];
  pthread_cond_signal(&has_room);
  pthread_mutex_unlock(&queue_lock);
  return batch;
}

static struct header *parse_headers(char *rest) {
  struct header *headers = NULL;
  for (char *line; (line = strtok_r(rest, "\r\n", &rest));) {
    const char *colon = strchr(line, ':');
    struct header *header = malloc(sizeof *header);
    *header = (struct header){headers, strndup(line, colon - line), strdup(colon + 2)};
    headers = header;
  }
  return headers;
}

static size_t answer(char *request) {
  char *rest, *path = strchr(strtok_r(request, "\r\n", &rest), '/');
  path[strcspn(path, " ")] = 0;
  size_t room = 256 + strlen(path) * 20, size = 0;
  char *reply = malloc(room);
  for (struct header *header = parse_headers(rest), *next; header; header = next) {
    if (strcasecmp(header->name, "cookie") == 0) {
      struct session *session = &sessions[strtoul(header->value + 3, NULL, 10) % SESSIONS];
      pthread_mutex_lock(&session->lock);
      free(session->last_path);
      session->last_path = strdup(path);
      pthread_mutex_unlock(&session->lock);
    } else if (strncmp(header->name, "Accept", 6) == 0 || strcmp(header->name, "Host") == 0) {
      size += snprintf(reply + size, room - size, "Seen-%s: %s\r\n", header->name, header->value);
    }
    next = header->next;
    free(header->name);
    free(header->value);
    free(header);
  }
  free(reply);
  free(request);
  return size;
}

static void *serve(void *sent) {
  for (char **batch; (batch = take()); free((void *)batch))
    for (int i = 0; i < BATCH; i++)
      *(size_t *)sent += answer(batch[i]);
  return NULL;
}

int main(void) {
  pthread_t workers[WORKERS];
  size_t *sent[WORKERS], total = 0;
  for (int i = 0; i < SESSIONS; i++)
    pthread_mutex_init(&sessions[i].lock, NULL);
  for (int i = 0; i < WORKERS; i++)
    pthread_create(&workers[i], NULL, serve, sent[i] = calloc(1, sizeof **sent));
  for (unsigned number = 0; number < BATCHES * BATCH;) {
    char text[256], **batch = (char **)malloc(BATCH * sizeof *batch);
    for (int i = 0; i < BATCH; i++, number++) {
      snprintf(text, sizeof text,
               "GET /items/%u HTTP/1.1\r\nHost: shop.example\r\nAccept: text/html\r\n"
               "Accept-Language: en\r\nUser-Agent: benchmark\r\nCookie: id=%u\r\n",
               number, number * 2654435761U);
      batch[i] = strdup(text);
    }
    put(batch);
  }
  for (int i = 0; i < WORKERS; i++)
    put(NULL);
  for (int i = 0; i < WORKERS; i++) {
    pthread_join(workers[i], NULL);
    total += *sent[i];
    free(sent[i]);
  }
  printf("%zu\n", total);
}
