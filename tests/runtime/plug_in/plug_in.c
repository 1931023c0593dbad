/* A plug-in whose constructor calls back into the test that opens it, under the dynamic loader's lock. */
void inside_constructor(void);

__attribute__((constructor)) static void start(void)
{
    inside_constructor();
}
