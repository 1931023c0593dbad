/* weft: runs, checks and profiles programs on the driver that it came with. */
#include "request.h"

int main(int count, char **words)
{
    const struct request request = request_parse(count, words);
    return request.act(&request);
}
