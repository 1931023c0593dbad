/* The driver that this command came with. */
#pragma once

/* The real path of libweft.so, which lies beside the command or in its tree's folder of libraries. Quits if
 * it is in neither. */
const char *driver_path(void);

/* Sets the environment so that an ICD loader finds this driver and no other. */
void driver_select(void);

/* Sets each setting of a GPU that the user has not set. */
void driver_stand_in_for_gpu(void);
