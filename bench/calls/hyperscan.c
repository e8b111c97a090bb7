// hyperscan LIST TEXT keywords|patterns: compiles a list, one item a line, and prints the milliseconds that took. For each
// line that it then reads, it counts every match in the text for a while and prints the count and the mean milliseconds.
#include <hs/hs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static char *read_file(const char *path, size_t *length) {
  FILE *file = fopen(path, "rb");
  if (!file) exit(1);
  fseek(file, 0, SEEK_END);
  *length = ftell(file);
  rewind(file);
  char *bytes = calloc(*length + 1, 1);
  if (fread(bytes, 1, *length, file) != *length) exit(1);
  return bytes;
}

static int on_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *count) {
  ++*(long *)count;
  return 0;
}

int main(int argc, char **argv) {
  size_t list_length, text_length;
  char *list = read_file(argv[1], &list_length);
  char *text = read_file(argv[2], &text_length);
  const char **keywords = malloc(list_length * sizeof *keywords);
  size_t *lengths = malloc(list_length * sizeof *lengths);
  unsigned *ids = malloc(list_length * sizeof *ids);
  unsigned size = 0;
  for (char *line = strtok(list, "\n"); line; line = strtok(NULL, "\n"), size++) {
    keywords[size] = line;
    lengths[size] = strlen(line);
    ids[size] = size;
  }

  hs_database_t *database;
  hs_compile_error_t *error;
  hs_scratch_t *scratch = NULL;
  double start = now_ms();
  if (strcmp(argv[3], "patterns") == 0
          ? hs_compile_multi(keywords, NULL, ids, size, HS_MODE_BLOCK, NULL, &database, &error)
          : hs_compile_lit_multi(keywords, NULL, ids, lengths, size, HS_MODE_BLOCK, NULL, &database, &error)) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
  }
  hs_alloc_scratch(database, &scratch);
  printf("%f\n", now_ms() - start);
  fflush(stdout);

  for (double budget; scanf("%lf", &budget) == 1; fflush(stdout)) {
    long count, runs = 0;
    start = now_ms();
    do {
      count = 0;
      hs_scan(database, text, text_length, 0, scratch, on_match, &count);
      runs++;
    } while (now_ms() - start < budget);
    printf("%ld %f\n", count, (now_ms() - start) / runs);
  }
}
