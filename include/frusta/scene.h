// What there is to draw: objects made of meshes, their materials, and cameras that frame them.
//
// A scene only grows. What is added to it is copied, never changes, and lives as long as the scene.
#ifndef FRUSTA_SCENE_H
#define FRUSTA_SCENE_H

#include "frusta/base.h"
#include "frusta/math.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fr_scene fr_scene;
typedef struct fr_scene_image fr_scene_image;
typedef struct fr_material fr_material;
typedef struct fr_mesh fr_mesh;

FR_API fr_status fr_scene_create(fr_context *context, fr_scene **scene, fr_error *error);
FR_API void fr_scene_destroy(fr_scene *scene);

// ---- Building -------------------------------------------------------------------------------------------------------

// An image for materials to use, as FR_FORMAT_RGBA8_SRGB or FR_FORMAT_RGBA8.
FR_API fr_status fr_scene_add_image(fr_scene *scene, const fr_image *image, const fr_scene_image **added,
                                    fr_error *error);

// Texture coordinate (0, 0) is the image's top left corner, and (1, 1) its bottom right.
typedef struct fr_material_map {
    const fr_scene_image *image; // default: no map
    fr_vec2 uv_scale;            // the image is sampled at uv * scale + offset; (0, 0) means (1, 1)
    fr_vec2 uv_offset;
    bool clamp; // default: the image repeats
    uint32_t reserved[8];
} fr_material_map;

typedef struct fr_material_desc {
    const char *name;
    bool has_color;     // default: white
    fr_vec3 color;      // linear; multiplies the map and the vertex colours
    float transparency; // 1 - alpha. Kept, but every surface is drawn opaque
    fr_material_map color_map;
    uint64_t reserved[16];
} fr_material_desc;

FR_API fr_status fr_scene_add_material(fr_scene *scene, const fr_material_desc *desc, const fr_material **added,
                                       fr_error *error);

typedef enum fr_primitive {
    FR_TRIANGLES = 0, // counter-clockwise seen from the front
    FR_LINES,
    FR_POINTS,
} fr_primitive;

typedef struct fr_mesh_desc {
    fr_primitive primitive;
    uint32_t vertex_count;
    const fr_vec3 *positions;    // primitives with a corner that is not finite are left out, with a warning
    const fr_vec3 *normals;      // default, for triangles: computed, smooth but for sharp edges
    const fr_vec2 *uvs;          // optional
    const fr_vec4 *colors;       // optional; linear RGBA
    size_t index_count;          // 3 a triangle, 2 a line, 1 a point
    const uint32_t *indices;     // default: the vertices in order
    const fr_material *material; // default: the vertex colours, or without them the renderer's default colour
    uint64_t reserved[16];
} fr_mesh_desc;

FR_API fr_status fr_scene_add_mesh(fr_scene *scene, const fr_mesh_desc *desc, const fr_mesh **added, fr_error *error);

// Meshes placed in the world. A mesh may stand in any number of objects.
typedef struct fr_object_desc {
    const char *name;
    const fr_mesh *const *meshes;
    uint32_t mesh_count;
    const fr_mat4 *transform; // affine; default: identity
    fr_dvec3 origin;          // added after `transform`, in double, so that a distant model keeps its detail
    uint64_t reserved[16];
} fr_object_desc;

FR_API fr_status fr_scene_add_object(fr_scene *scene, const fr_object_desc *desc, fr_error *error);

// ---- Asking ---------------------------------------------------------------------------------------------------------

typedef struct fr_scene_summary {
    uint64_t triangles, lines, points, vertices; // a mesh counts once for each object that it stands in
    uint32_t objects, meshes, materials, images;
    fr_dvec3 bounds_min, bounds_max; // of the primitives, in the world; zero if there are none
    fr_dvec3 up;                     // +Z if the first file loaded was an STL, else +Y
    uint64_t reserved[16];
} fr_scene_summary;

FR_API fr_scene_summary fr_scene_summarize(const fr_scene *scene);
// In the order added. "" for one with no name, and NULL past the last.
FR_API const char *fr_scene_object_name(const fr_scene *scene, uint32_t index);
FR_API const char *fr_scene_material_name(const fr_scene *scene, uint32_t index);

// ---- Cameras --------------------------------------------------------------------------------------------------------

#define FR_DEFAULT_FOV_Y 0.5235987755982988 // 30 degrees

// A right-handed look-at camera. Its aspect is that of the picture.
typedef struct fr_camera {
    fr_dvec3 eye, target;
    fr_dvec3 up;          // default: the scene's
    double fov_y;         // radians; default: FR_DEFAULT_FOV_Y
    double ortho_height;  // model units; above zero makes the camera orthographic
    double near_distance; // default: whatever clips nothing in front of the camera
    double far_distance;  // default: the same
    uint64_t reserved[16];
} fr_camera;

// With +Y up the front is seen from +Z, and with +Z up from -Y. The right is seen from +X in both.
typedef enum fr_view {
    FR_VIEW_THREE_QUARTERS = 0,
    FR_VIEW_FRONT,
    FR_VIEW_BACK,
    FR_VIEW_LEFT,
    FR_VIEW_RIGHT,
    FR_VIEW_TOP,
    FR_VIEW_BOTTOM,
    FR_VIEW_ISO,
    FR_VIEW_ANGLES, // from `azimuth` and `elevation`
} fr_view;

typedef struct fr_framing_desc {
    fr_view view;
    double azimuth;         // radians from the front, counter-clockwise about `up`
    double elevation;       // radians above the horizon
    const fr_dvec3 *eye;    // default: along the view, as near as shows the whole scene
    const fr_dvec3 *target; // default: the middle of the scene
    fr_dvec3 up;            // default: the scene's
    double aspect;          // the picture's width over its height; default 1
    double fov_y;           // radians; default: FR_DEFAULT_FOV_Y
    bool orthographic;
    double ortho_height; // default: what shows the whole scene
    bool has_margin;     // default: 0.05
    double margin;       // the share of the picture left empty on each side, from 0 to below 0.5
    bool turntable;      // keep the whole scene in view at every angle of fr_camera_turn about `up`
    uint64_t reserved[16];
} fr_framing_desc;

// Chooses whatever `desc` leaves open so that the whole scene fills the picture. `desc` may be NULL.
FR_API fr_status fr_camera_framing(const fr_scene *scene, const fr_framing_desc *desc, fr_camera *camera,
                                   fr_error *error);
// The camera carried counter-clockwise about `axis` through its target.
FR_API fr_camera fr_camera_turn(const fr_camera *camera, fr_dvec3 axis, double angle);

#ifdef __cplusplus
}
#endif

#endif
