/* Linked into sanitized builds. gcc 12's LeakSanitizer guesses the size of a loaded library's
 * thread-local block from its address, and now and then crashes on a wrong guess. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
