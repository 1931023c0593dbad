/* For the bridge alone, in C++. */
#pragma once

/* While one exists, this thread's builders leave an operation on constants unfolded if it would give poison.
 */
struct UnfoldedPoison {
    UnfoldedPoison();
    ~UnfoldedPoison();
};
