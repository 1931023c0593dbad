/* Loaded after the driver, and so destroyed after it. */
static void (*last_act)(void);

__attribute__((visibility("default"))) void call_when_destroyed(void (*function)(void))
{
    last_act = function;
}

__attribute__((destructor)) static void destroy(void)
{
    last_act();
}
