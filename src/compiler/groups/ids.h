/* From `specialize_launch` to `place_items`, an id is one of these calls of a dimension. It has 32 bits
 * and a range where those are known, and its name then ends in ".narrow". */
#pragma once

#define CALL_GLOBAL_ID "__weft_global_id"
#define CALL_LOCAL_ID "__weft_local_id"
#define CALL_GROUP_ID "__weft_group_id"
