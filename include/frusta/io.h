// Model and image files. Link with libfrusta-io.
#ifndef FRUSTA_IO_H
#define FRUSTA_IO_H

#include "frusta/base.h"
#include "frusta/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Models ---------------------------------------------------------------------------------------------------------

// Called on the thread that called the library, perhaps more than once for a file.
typedef void fr_reference_callback(void *user, const char *path);

// A file that the caller holds, such as a member of an archive.
typedef struct fr_memory_file {
    const char *name; // its path, as in "textures/wood.png"
    const void *bytes;
    size_t size;
} fr_memory_file;

#define FR_MIN_SCALE 1e-15
#define FR_MAX_SCALE 1e15

// A reference is a file that the model names: a material library, a texture or a buffer.
typedef struct fr_load_desc {
    // A folder. A reference that leads out of it, by "..", an absolute path or a symbolic link, is not read, and fails
    // the load with FR_ERROR_FILE; "/" allows any. The model's own path is the caller's to vouch for.
    // Default: a reference that leads out of the model's own folder counts as missing. A model from standard
    // input or from memory has no folder.
    const char *confine;
    fr_reference_callback *on_reference; // hears where each one that is read was found
    void *reference_user;                // for both callbacks
    // Hears every path that the model's names stand for: used or not, there or not, inside the confinement or not. So
    // it is for keeping those files from being overwritten, and not for choosing files to pass on.
    fr_reference_callback *on_mention;
    // References are looked for among these before the disk. They need last only until the call returns.
    const fr_memory_file *files;
    uint32_t file_count;

    // Scales the model about the origin, with its animations, cameras and lights, so that it looks the same. From
    // FR_MIN_SCALE to FR_MAX_SCALE; default 1.
    double scale;
    bool recompute_normals; // ignores the file's normals, tangents and smoothing groups
    // The name of one of a glTF file's material variants. Any other fails with FR_ERROR_ARGUMENT, and so does a file
    // that has none, unless it `may_lack_variants`.
    const char *variant;
    bool may_lack_variants;

    uint32_t plate;     // of a slicer's project, from 1; default: the first. Any other file has only that one
    const char *member; // the model to read from a ZIP archive; default: its only one
    // How many pixels across the model will be drawn. The curved surfaces of STEP and IGES are meshed finely enough for
    // that; default 1024.
    uint32_t resolution;
} fr_load_desc;

// The formats that can be loaded, from "glTF" at index 0. NULL past the last.
FR_API const char *fr_model_format_name(uint32_t index);

// Adds a model file to the scene. The content decides the format, and the path "-" is standard input.
// On failure the scene is as it was. `desc` may be NULL.
FR_API fr_status fr_scene_load(fr_scene *scene, const char *path, const fr_load_desc *desc, fr_error *error);
// The same for a file's bytes, which are copied. `name` may be NULL. It stands for the file's path: in messages, as a
// hint of the format, and as the place that references start from. No reference is read from disk without
// `desc->confine`, which is also the model's folder if `name` has none.
FR_API fr_status fr_scene_load_memory(fr_scene *scene, const void *bytes, size_t size, const char *name,
                                      const fr_load_desc *desc, fr_error *error);
// Tells `desc->on_mention` what a load would, far sooner. If it fails, the callback has heard what could be made out.
FR_API fr_status fr_model_list_mentions(fr_context *context, const char *path, const fr_load_desc *desc,
                                        fr_error *error);

// ---- Images ---------------------------------------------------------------------------------------------------------

// Reads PNG, JPEG, WebP, TGA, BMP and TIFF as FR_FORMAT_RGBA8_SRGB; Radiance .hdr and OpenEXR as FR_FORMAT_RGBA32F, or
// as FR_FORMAT_R32F if there is one channel. Alpha is straight. The content decides the format. Free it with
// fr_image_destroy.
FR_API fr_status fr_image_load(fr_context *context, const char *path, fr_image *image, fr_error *error);

typedef enum fr_image_file {
    FR_IMAGE_FILE_BY_EXTENSION = 0, // .png, .jpg, .jpeg, .webp, .gif, .exr, .npy or .raw, in either case
    FR_IMAGE_FILE_PNG,              // of RGBA8 pixels; or 16-bit grey, of R32F depths or R32U ids
    FR_IMAGE_FILE_JPEG,             // of RGBA8 pixels, all of them opaque
    FR_IMAGE_FILE_NPY,              // NumPy's float32 or uint32, height x width; with channels for RGBA32F
    FR_IMAGE_FILE_RAW,              // the bare rows, top first
    FR_IMAGE_FILE_WEBP,             // of RGBA8 pixels, without loss
    FR_IMAGE_FILE_EXR, // of RGBA16F or RGBA32F, whose colour it multiplies by alpha; or of R32F, as the channel Y
    FR_IMAGE_FILE_GIF, // of RGBA8 pixels, dithered to 255 colours and to all or no alpha
} fr_image_file;

// Files that must appear together or not at all. One thread at a time may use it.
typedef struct fr_save_group fr_save_group;

typedef struct fr_save_desc {
    fr_image_file file;
    fr_save_group *group; // the file waits, under a hidden name, for fr_save_group_commit; default: it appears at once
    // A PNG holds a depth times this, rounded, and at least 1 unless it is 0; default 1000. It refuses a depth or an id
    // past 65535 with FR_ERROR_LIMIT, and likewise depths that would all round to 0.
    double depth_scale;
    // The image is fr_render_desc's `normals`, and only x, y and z are saved: as floats, or in a PNG as RGB bytes from
    // 0 for -1 to 255 for 1, and black for a miss.
    bool normals;
    bool only_over_own; // for a path that the user did not choose: fails unless fr_image_may_replace passes it
    // The bytes for "-" wait in the group's memory too, so that frames can be encoded side by side and sent in order.
    bool hold_standard_output;
} fr_save_desc;

// The file appears whole or not at all, and a symbolic link is followed. A device, a pipe and the path "-", which is
// standard output, are written at once, even in a group; a closed pipe raises SIGPIPE as usual. `desc` may be NULL.
FR_API fr_status fr_image_save(fr_context *context, const fr_image *image, const char *path, const fr_save_desc *desc,
                               fr_error *error);
// Fails with FR_ERROR_FILE unless nothing is at `path`, or a PNG picture that Frusta saved. Those bear a mark, which an
// editor drops if it changes them. A symbolic link fails, wherever it leads.
FR_API fr_status fr_image_may_replace(const char *path, fr_error *error);

FR_API fr_status fr_save_group_create(fr_context *context, fr_save_group **group, fr_error *error);
// Gives each waiting file its name, and leaves the group empty. All the writing is done by then, so only a refused
// rename can stop it part way.
FR_API fr_status fr_save_group_commit(fr_save_group *group, fr_error *error);
// Deletes the files that are still waiting.
FR_API void fr_save_group_destroy(fr_save_group *group);

// ---- Movies ---------------------------------------------------------------------------------------------------------

// One looping animation, of RGBA8 pictures that have one size. As an image does, it appears whole or not at all.
typedef struct fr_movie_desc {
    uint32_t frame_count;
    // Frames a second, from 0.01 to 50 for GIF and 90 for WebP. Default: what takes 3 seconds, but from 10 to 30.
    double frame_rate;
    fr_image_file file;   // WebP or GIF
    fr_save_group *group; // as in fr_save_desc
} fr_movie_desc;

// `images` has one for each frame.
FR_API fr_status fr_movie_save(fr_context *context, const fr_image *images, const char *path, const fr_movie_desc *desc,
                               fr_error *error);

// The same bytes, from frames that are never all in memory. Only a WebP for a pipe or a device waits there, encoded.
typedef struct fr_movie fr_movie;
typedef struct fr_movie_frame fr_movie_frame;

FR_API fr_status fr_movie_create(fr_context *context, const char *path, const fr_movie_desc *desc, fr_movie **movie,
                                 fr_error *error);
// Frame 0 comes first. Once that call has returned, any threads may encode the others at once, in any order.
FR_API fr_status fr_movie_encode(fr_movie *movie, uint32_t index, const fr_image *image, fr_movie_frame **frame,
                                 fr_error *error);
// In order, and one at a time. The last frame completes the file.
FR_API fr_status fr_movie_append(fr_movie *movie, const fr_movie_frame *frame, fr_error *error);
FR_API void fr_movie_frame_destroy(fr_movie_frame *frame);
// Leaves no file, unless it is complete.
FR_API void fr_movie_destroy(fr_movie *movie);

// ---- Cameras --------------------------------------------------------------------------------------------------------

// A camera, and the picture that it takes.
typedef struct fr_shot {
    fr_camera camera;
    uint32_t width, height;
    const char *name; // optional; never NULL in a list that was loaded
} fr_shot;

// Fill one in over your own shots to save them, or let fr_shot_list_load allocate them.
typedef struct fr_shot_list {
    fr_shot *shots;
    uint32_t count;
    fr_dvec3 up; // for fr_render_desc; default: the scene's
} fr_shot_list;

typedef struct fr_shot_load_desc {
    // Of every picture, with the intrinsics stretched to suit. Default: each camera's own, or 1024 by 1024 where a NeRF
    // file has only a field of view.
    uint32_t width, height;
} fr_shot_load_desc;

// Reads what fr_shot_list_save wrote, a NeRF transforms.json, or a COLMAP model: its folder, where the binary form
// comes first, or a file of the form to read. Shots come in the file's order, and those of NeRF and COLMAP as
// camera-to-world poses in OpenGL's axes. Their lenses are kept. `desc` may be NULL.
FR_API fr_status fr_shot_list_load(fr_context *context, const char *path, const fr_shot_load_desc *desc,
                                   fr_shot_list *list, fr_error *error);
// Frees a list that was loaded, and zeroes it. A zeroed list is left as it is.
FR_API void fr_shot_list_destroy(fr_context *context, fr_shot_list *list);

typedef struct fr_shot_save_desc {
    fr_ids_by ids_by;     // for the file's table of the scene's names
    fr_save_group *group; // as in fr_save_desc
} fr_shot_save_desc;

// Writes JSON as fr_image_save writes an image. Once loaded, its cameras take the same pictures to the byte. `desc` may
// be NULL.
FR_API fr_status fr_shot_list_save(fr_context *context, const fr_scene *scene, const fr_shot_list *list,
                                   const char *path, const fr_shot_save_desc *desc, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif
