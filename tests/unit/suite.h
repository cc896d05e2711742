/* Each file of tests defines this function and is linked with main.c into its own program. */
#ifndef TENSQ_TESTS_SUITE_H
#define TENSQ_TESTS_SUITE_H

#include <check.h>

Suite *test_suite(void);

#endif
