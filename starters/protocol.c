
// A word of the protocol stands for this number plus its place in WORDS.
enum { FIRST_WORD = 1000, WORD_COUNT = sizeof WORDS / sizeof *WORDS - 1 };

static int word_at(const char *text) {
    for (int index = 0; WORDS[index]; index++) {
        size_t length = strlen(WORDS[index]);
        if (!strncmp(text, WORDS[index], length) && text[length] == '"') return FIRST_WORD + index;
    }
    return 0;
}

// Reads the numbers and words under the first such key, with any lists flattened and null as 0.
// It gives their count.
static int read_values(const char *message, const char *key, void *values, size_t size) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "\"%s\":", key);
    char *at = strstr(message, pattern);
    int count = 0, depth = 0;
    if (!at) return 0;
    at += strlen(pattern);
    do {
        if (strchr("[], ", *at)) {
            depth += (*at == '[') - (*at == ']');
            at++;
            continue;
        }
        int value = *at == '"' ? word_at(at + 1) : (int)strtoll(at, NULL, 10);
        if ((count + 1) * sizeof value <= size) ((int *)values)[count++] = value;
        at += strcspn(at, ",]}");
    } while (depth > 0 && *at);
    return count;
}

int main(void) {
    static char message[1 << 20];
    static Turn turn;
    while (fgets(message, sizeof message, stdin)) {
        if (strstr(message, "\"type\":\"start\"")) {
            int seed = 0;
            read_values(message, "seed", &seed, sizeof seed);
            srand((unsigned)seed);
            read_start(message, &turn);
            puts("{\"ready\": true}");
        } else if (strstr(message, "\"type\":\"turn\"")) {
            read_turn(message, &turn);
            int action = choose(&turn);
            if (action >= FIRST_WORD && action < FIRST_WORD + WORD_COUNT) {
                printf("{\"action\": \"%s\"}\n", WORDS[action - FIRST_WORD]);
            } else {
                printf("{\"action\": %d}\n", action);
            }
        }
        fflush(stdout);
    }
    return 0;
}
