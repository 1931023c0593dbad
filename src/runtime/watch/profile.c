#include "runtime/watch/profile.h"
#include "util/common.h"

void profile_record(enum record_kind kind, const char *name, uint64_t number, uint64_t start)
{
    journal_write(&(struct journal_record){
        .head = {.kind = kind, .start = start, .end = clock_now(), .numbers = {number}}, .name = name});
}

const char *profile_transfer_name(cl_command_type type)
{
    static const struct {
        cl_command_type type;
        const char *name;
    } names[] = {
        {CL_COMMAND_READ_BUFFER, "read buffer"},
        {CL_COMMAND_WRITE_BUFFER, "write buffer"},
        {CL_COMMAND_COPY_BUFFER, "copy buffer"},
        {CL_COMMAND_FILL_BUFFER, "fill buffer"},
        {CL_COMMAND_READ_BUFFER_RECT, "read buffer rectangle"},
        {CL_COMMAND_WRITE_BUFFER_RECT, "write buffer rectangle"},
        {CL_COMMAND_COPY_BUFFER_RECT, "copy buffer rectangle"},
        {CL_COMMAND_READ_IMAGE, "read image"},
        {CL_COMMAND_WRITE_IMAGE, "write image"},
        {CL_COMMAND_COPY_IMAGE, "copy image"},
        {CL_COMMAND_FILL_IMAGE, "fill image"},
        {CL_COMMAND_COPY_IMAGE_TO_BUFFER, "copy image to buffer"},
        {CL_COMMAND_COPY_BUFFER_TO_IMAGE, "copy buffer to image"},
        {CL_COMMAND_SVM_MEMCPY, "copy by pointer"},
        {CL_COMMAND_MEMCPY_INTEL, "copy by pointer"},
        {CL_COMMAND_SVM_MEMFILL, "fill by pointer"},
        {CL_COMMAND_MEMFILL_INTEL, "fill by pointer"},
        {WEFT_COMMAND_READ_GLOBAL_VARIABLE_INTEL, "read variable"},
        {WEFT_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL, "write variable"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].type == type)
            return names[i].name;
    return "other transfers";
}
