// What became of a draw, in words.
#ifndef FRUSTA_EXPLAIN_SUMMARY_H
#define FRUSTA_EXPLAIN_SUMMARY_H

#include "explain/search.h"

// For a draw that writes no pixel: the first stage after which nothing is left.
const char *fr_say_loss(fr_text *text, fr_trial *trial, const fr_setup *setup);
void fr_say_success(fr_text *text, const fr_subject *subject, const fr_setup *setup, uint64_t pixels);
// What is wrong that no repair mends, or what could be and cannot be known.
void fr_say_the_rest(fr_text *text, const fr_setup *setup, const fr_findings *findings);

#endif
