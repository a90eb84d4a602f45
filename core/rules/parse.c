#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/quantity.h"
#include "core/rules/rules.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

typedef struct {
    char *line; /* of RULES_LONGEST_LINE + 1 bytes, too many for a small stack */
    char *rest;
    rules_error_t *error;
} reader_t;

__attribute__((format(printf, 2, 3))) static bool refuse(rules_error_t *error, const char *format,
                                                         ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    return false;
}

/* Empty at the end of the line. */
static char *next_word(reader_t *reader)
{
    char *word = reader->rest + strspn(reader->rest, " \t");

    reader->rest = word + strcspn(word, " \t");
    if (*reader->rest)
        *reader->rest++ = '\0';
    return word;
}

static bool read_interval(reader_t *reader, fact_t fact, interval_t *interval)
{
    char *word = next_word(reader), *dots = strstr(word, "..");
    const char *upper = dots ? dots + 2 : word;

    if (dots)
        *dots = '\0';
    bool valid = (*word || *upper) && (!*word || quantity_parse(word, &interval->least)) &&
                 (!*upper || quantity_parse(upper, &interval->most));
    if (dots)
        *dots = '.';
    if (!valid)
        return refuse(reader->error,
                      "\"%.40s\" after \"%s\" is not a whole number or a range; write it like 8, "
                      "4K..1M, 64K.. or ..512",
                      word, fact_name(fact));
    return interval->least <= interval->most ||
           refuse(reader->error, "the range %.40s is empty; put the smaller end first", word);
}

static bool read_conditions(reader_t *reader, rule_t *rule)
{
    unsigned seen = 0;

    for (const char *word; strcasecmp(word = next_word(reader), "use") != 0;) {
        fact_t fact = 0;

        while (fact < FACT_COUNT && strcasecmp(word, fact_name(fact)) != 0)
            fact++;
        if (!*word)
            return refuse(reader->error, "the rule ends before \"use ALGORITHM\"");
        if (fact == FACT_COUNT)
            return refuse(reader->error,
                          "unknown word \"%.40s\"; expected ranks, nodes, per-node, bytes, "
                          "largest, total or use",
                          word);
        if (!fact_is_known(fact, rule->kind))
            return refuse(reader->error, "%s cannot depend on %s, which not all of its ranks know",
                          kind_name(rule->kind), fact_name(fact));
        if (seen & 1U << fact)
            return refuse(reader->error, "\"%s\" is given twice", fact_name(fact));
        seen |= 1U << fact;
        if (!read_interval(reader, fact, &rule->when[fact]))
            return false;
    }
    return true;
}

static bool read_parameter(reader_t *reader, const char *name, method_t *method)
{
    bool radix = strcasecmp(name, "radix") == 0;
    size_t value, least = radix ? 2 : 1, most = radix ? RADIX_MOST : GIB;
    const char *word = next_word(reader);

    if (!radix && strcasecmp(name, "segment") != 0)
        return refuse(reader->error, "unknown word \"%.40s\"; expected segment or radix", name);
    if (!(method->algorithm->parameters & (radix ? USES_RADIX : USES_SEGMENT)))
        return refuse(reader->error, "%s has no %s", method->algorithm->name, name);
    if (radix ? method->radix != 0 : method->segment != 0)
        return refuse(reader->error, "\"%s\" is given twice", name);
    if (!quantity_parse(word, &value) || value < least || value > most)
        return refuse(reader->error, "%s \"%.40s\" is not a whole number from %zu to %s", name,
                      word, least, quantity_format(most).text);
    if (radix)
        method->radix = (int)value;
    else
        method->segment = value;
    return true;
}

static bool read_method(reader_t *reader, rule_t *rule)
{
    const char *word = next_word(reader);

    rule->method.algorithm = choosable_find(rule->kind, word);
    if (!rule->method.algorithm)
        return refuse(reader->error, "unknown %s algorithm \"%.40s\"; the valid ones are %s",
                      kind_name(rule->kind), word, choosable_names(rule->kind).text);
    while (*(word = next_word(reader)))
        if (!read_parameter(reader, word, &rule->method))
            return false;
    return true;
}

static bool read_rule(reader_t *reader, const char *first_word, rules_t *rules)
{
    rule_t rule = rule_for(kind_find(first_word));

    if (rule.kind == KIND_NONE)
        return refuse(reader->error, "unknown operation \"%.40s\"; the valid ones are %s",
                      first_word, kind_names().text);
    if (!read_conditions(reader, &rule) || !read_method(reader, &rule))
        return false;
    if (rules->count == RULES_MOST)
        return refuse(reader->error, "there are more than %d rules", RULES_MOST);

    rule_t *items = region_reserve(&rules->memory, (rules->count + 1) * sizeof rule);
    if (!items)
        return refuse(reader->error, "out of memory");
    rule.line = reader->error->line;
    rules->items = items;
    if (!rules->spans[rule.kind].end)
        rules->spans[rule.kind].first = (uint16_t)rules->count;
    items[rules->count++] = rule;
    rules->names_stock[rule.kind] |= rule.method.algorithm == &algorithm_stock;
    rules->spans[rule.kind].end = (uint16_t)rules->count;
    return true;
}

static bool read_version(reader_t *reader, const char *first_word)
{
    const char *word = next_word(reader);
    size_t version;

    if (strcasecmp(first_word, "newcoll-rules") != 0 || !quantity_parse(word, &version) ||
        *next_word(reader))
        return refuse(reader->error, "the first line must be \"newcoll-rules %d\"", RULES_VERSION);
    return version == RULES_VERSION ||
           refuse(reader->error, "the format version is %.40s, and this newcoll reads version %d",
                  word, RULES_VERSION);
}

/* Copies the line at *text, less its comment, and moves past its end: LF, CRLF or CR. */
static bool next_line(reader_t *reader, const char **text, const char *end)
{
    size_t length = 0;
    bool comment = false;

    reader->error->line++;
    reader->rest = reader->line;
    for (; *text < end && **text != '\n' && **text != '\r'; ++*text) {
        if (**text == '\0' || (!comment && (unsigned char)**text >= 0xFE)) /* as in UTF-16 */
            return refuse(reader->error, "the file is not plain text; save it as UTF-8");
        comment |= **text == '#';
        if (!comment && length == RULES_LONGEST_LINE)
            return refuse(reader->error, "the line is longer than %d bytes", RULES_LONGEST_LINE);
        if (!comment && **text != '\t' && (**text < ' ' || **text > '~'))
            return refuse(reader->error,
                          "byte %zu of the line is 0x%02X; outside comments, only printable "
                          "ASCII may stand",
                          length + 1, (unsigned char)**text);
        if (!comment)
            reader->line[length++] = **text;
    }
    *text += *text < end && **text == '\r';
    *text += *text < end && **text == '\n';
    reader->line[length] = '\0';
    return true;
}

static bool read_lines(reader_t reader, rules_t *rules, const char *text, size_t length)
{
    rules_error_t *error = reader.error;
    const char *end = text + length;
    size_t mark = sizeof byte_order_mark - 1;
    bool versioned = false;

    if (length > RULES_LARGEST_FILE)
        return refuse(error, "the file is larger than %d MiB", RULES_LARGEST_FILE >> 20);
    if (length >= mark && memcmp(text, byte_order_mark, mark) == 0)
        text += mark;
    while (text < end) {
        if (!next_line(&reader, &text, end))
            return false;

        const char *word = next_word(&reader);
        if (*word && !(versioned ? read_rule(&reader, word, rules) : read_version(&reader, word)))
            return false;
        versioned |= *word != '\0';
    }
    error->line = 0;
    return versioned || refuse(error, "the file is empty; it must start with \"newcoll-rules %d\"",
                               RULES_VERSION);
}

bool rules_parse(rules_t *rules, const char *text, size_t length, rules_error_t *error)
{
    reader_t reader = {.line = malloc(RULES_LONGEST_LINE + 1), .error = error};

    error->line = 0;

    bool read =
        reader.line ? read_lines(reader, rules, text, length) : refuse(error, "out of memory");
    free(reader.line);
    return read;
}

bool rules_load_builtin(rules_t *rules, rules_error_t *error)
{
    return rules_parse(rules, builtin_rules_text, strlen(builtin_rules_text), error);
}

bool rules_load(rules_t *rules, const char *path, rules_error_t *error)
{
    FILE *file = fopen(path, "rbe");
    char *text = file ? malloc(RULES_LARGEST_FILE + 1) : NULL;
    size_t length = text ? fread(text, 1, RULES_LARGEST_FILE + 1, file) : 0;

    error->line = 0;
    bool loaded = text && !ferror(file) ? rules_parse(rules, text, length, error)
                                        : refuse(error, "%s", strerror(errno));
    free(text);
    if (file)
        fclose(file);
    return loaded;
}
