/* What to tell someone whose text is not YAML. */
#ifndef SCENARIO_SYNTAX_H
#define SCENARIO_SYNTAX_H

#include <orrery/error.h>

#include <yaml.h>

/* Turns the parser's complaint about `text` into an error that names the likely cause. */
bool syntax_fail(const yaml_parser_t *parser, const char *file, const char *text, OrrError *error);

#endif
