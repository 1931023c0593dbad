/* The order of a queue's commands. */
#pragma once

struct schedule {
    int unused;
};
