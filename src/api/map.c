/* Maps and unmaps buffers and images. A mapped pointer is the object's own memory, so nothing is copied. */
#include "api/memory_checks.h"
#include "api/places.h"
#include "runtime/core/watched_command.h"
#include "runtime/objects/unset.h"

struct map_command {
    struct command command;
    struct mappings *mappings;
    struct pending_map *pending;
    struct box written; /* empty if it is only read */
};

static cl_int run_map(struct command *command, struct execution *execution)
{
    (void)execution;
    const struct map_command *map = (struct map_command *)command;
    unset_note_write(&map->written);
    mappings_end(map->mappings, map->pending, MAP_DONE);
    return CL_SUCCESS;
}

static void cancel_map(struct command *command, cl_event event)
{
    (void)event;
    const struct map_command *map = (struct map_command *)command;
    mappings_end(map->mappings, map->pending, MAP_FAILED);
}

/* For a map that does not block. One that does is ended by its own call. */
static struct command *create_map(cl_command_type type, struct map_command fields)
{
    static const struct command_ops ops = {.run = run_map, .skip = cancel_map};
    struct map_command *map = command_create(&ops, type, sizeof *map);
    if (!map)
        return NULL;
    fields.command = map->command;
    *map = fields;
    return &map->command;
}

static cl_int submit_holding(const struct submission *to, struct command *command, cl_mem memory)
{
    if (command)
        command_hold(command, &memory->object);
    return submit(to, command);
}

static cl_int check_mappable(const struct place *place, cl_map_flags flags)
{
    return FIRST_ERROR(check_map(place->memory->context, flags, place->box.width),
                       check_host_access(place->memory, flags));
}

static cl_int submit_map(const struct submission *to, cl_command_type type, cl_map_flags flags,
                         const struct place *place)
{
    cl_mem memory = place->memory;
    memory_begin_use(memory);
    bool writes = flags & MAP_WRITE_FLAGS;
    struct map_command map = {.mappings = &memory->mappings,
                              .written = writes ? place->box : (struct box){0}};
    enum map_outcome outcome = mappings_add(map.mappings, &place->box, writes, &map.pending);
    if (outcome == MAP_OVERLAPS)
        return FAIL(memory->context, CL_INVALID_OPERATION,
                    "part of the region is already mapped for writing");
    if (outcome == MAP_NO_MEMORY)
        return FAIL_NO_MEMORY(memory->context);

    struct command *command =
        to->blocking ? map_command_create(type, &place->box, writes) : create_map(type, map);
    if (IS_WATCHED(checks_api))
        command = watch_map(command, memory, memory_region(memory, place->box), flags);
    cl_int status = submit_holding(to, command, memory);
    if (status != CL_SUCCESS || to->blocking)
        mappings_end(map.mappings, map.pending, status == CL_SUCCESS ? MAP_DONE : MAP_WITHDRAWN);
    return status;
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size, cl_uint num_events_in_wait_list,
                         const cl_event *event_wait_list, cl_event *event, cl_int *errcode_ret)
{
    const struct submission to =
        submission(command_queue, blocking_map, num_events_in_wait_list, event_wait_list, event);
    struct place place = {0};
    cl_int status = FIRST_ERROR(
        submission_check(&to), place_in_buffer(command_queue->context, buffer, offset, size, &place),
        check_mappable(&place, map_flags), submit_map(&to, CL_COMMAND_MAP_BUFFER, map_flags, &place));
    return result_or_null(place.box.data, status, errcode_ret);
}

static cl_int report_pitches(const struct place *place, size_t *row_pitch, size_t *slice_pitch)
{
    cl_context context = place->memory->context;
    bool has_slices = image_type_has_slices(place->memory->type);
    if (!row_pitch || (has_slices && !slice_pitch))
        return FAIL(context, CL_INVALID_VALUE, "image_%s_pitch is NULL", row_pitch ? "slice" : "row");
    *row_pitch = place->box.row_pitch;
    if (slice_pitch)
        *slice_pitch = has_slices ? place->box.slice_pitch : 0;
    return CL_SUCCESS;
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch, cl_uint num_events_in_wait_list,
                        const cl_event *event_wait_list, cl_event *event, cl_int *errcode_ret)
{
    const struct submission to =
        submission(command_queue, blocking_map, num_events_in_wait_list, event_wait_list, event);
    struct place place = {0};
    cl_int status = FIRST_ERROR(
        submission_check(&to), place_in_image(command_queue->context, image, origin, region, &place),
        check_mappable(&place, map_flags), report_pitches(&place, image_row_pitch, image_slice_pitch),
        submit_map(&to, CL_COMMAND_MAP_IMAGE, map_flags, &place));
    return result_or_null(place.box.data, status, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    cl_int status = FIRST_ERROR(submission_check(&to), check_memory(command_queue->context, memobj));
    if (status != CL_SUCCESS)
        return status;
    if (memobj->type == CL_MEM_OBJECT_PIPE)
        return FAIL(memobj->context, CL_INVALID_MEM_OBJECT, "a pipe is never mapped");
    if (!mappings_has(&memobj->mappings, mapped_ptr))
        return FAIL(memobj->context, CL_INVALID_VALUE, "%p is not a mapping of this memory object",
                    mapped_ptr);

    struct command *command = command_create_empty(CL_COMMAND_UNMAP_MEM_OBJECT);
    if (IS_WATCHED(checks_api))
        command = watch_unmap(command, memobj, memory_root(memobj), mapped_ptr);
    status = submit_holding(&to, command, memobj);
    if (status == CL_SUCCESS)
        mappings_remove(&memobj->mappings, mapped_ptr);
    return status;
}
