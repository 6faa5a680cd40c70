/* boot/image/user_cache.h: the user's own folders of images, for when those beside libjvm.so do not fit. */
#pragma once

/* The folder for the Heddle in `own_folder` and this run's JDK. It may not exist. NULL if the user has no
 * home. */
const char *user_cache_folder(const char *own_folder);

/* Notes that `folder` is in use, so that it is the last to be pruned. */
void user_cache_touch(const char *folder);

/* Deletes all but the most recently used of the folders beside `folder`. */
void user_cache_prune(const char *folder);
