// What of glTF is best seen from inside: materials, compression, posing, and failing. tests/gltf has the rest.
#include "io/model/fixture.h"
#include "scene/light.h"
#include "support/posix.h"

#include <locale.h>
#include <meshoptimizer.h>
#include <stdio.h>

// Written with single quotes. The @ is the material's members.
static const char model[] =
    "{'asset':{'version':'2.0'},'buffers':[{'uri':'data.bin','byteLength':140}],"
    "'bufferViews':[{'buffer':0,'byteLength':140}],'accessors':["
    "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
    "{'bufferView':0,'componentType':5126,'type':'VEC2','count':3,'byteOffset':36},"
    "{'bufferView':0,'componentType':5126,'type':'VEC4','count':3,'byteOffset':60},"
    "{'componentType':5121,'type':'VEC4','count':3},"
    "{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'byteOffset':108},"
    "{'bufferView':0,'componentType':5126,'type':'VEC3','count':2,'byteOffset':116}],"
    "'images':[{'uri':'a.png'}],'textures':[{'source':0,'sampler':0}],'samplers':[{'minFilter':9985,'wrapT':33648}],"
    "'materials':[{@}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'WEIGHTS_0':2,'JOINTS_0':3},"
    "'targets':[{'POSITION':0}],'material':0,'mode':6}]}],'skins':[{'joints':[1]}],"
    "'cameras':[{'type':'perspective','perspective':{'yfov':0.5}}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},"
    "'nodes':[{'mesh':0,'skin':0},{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},"
    "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':5}}}}],"
    "'animations':[{'samplers':[{'input':4,'output':5}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}]}";

static content with_material(const char *members) {
    const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0,
                          0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 8, 0, 0};
    write_bytes("data.bin", data, sizeof data);
    write_texture("a.png", 9);
    return replaced(replaced(model, "@", members).bytes, "'", "\"");
}

static const fr_material_desc *load_material(const char *members) {
    return &load_text(with_material(members).bytes)->material->desc;
}

TEST(a_bare_material_has_the_specifications_defaults) {
    const fr_material_desc *desc = load_material("");
    assert_true(desc->metallic == 1 && desc->roughness == 1 && desc->ior == 1.5F && desc->one_sided);
    assert_true(desc->thickness == 0 && isinf(desc->attenuation_distance) && desc->iridescence_ior == 1.3F);
    assert_true(desc->iridescence_thickness_min == 100 && desc->iridescence_thickness_max == 400);
    assert_vec3(desc->attenuation_color, 1, 1, 1);
    assert_vec3(desc->diffuse_transmission_color, 1, 1, 1);
    assert_true(desc->alpha_mode == FR_ALPHA_OPAQUE && summary().images == 0);
}

TEST(extensions_fill_their_fields) {
    const fr_material_desc *desc =
        load_material("'emissiveFactor':[1,0.5,0],'doubleSided':true,'extensions':{'KHR_materials_ior':{'ior':0},"
                      "'KHR_materials_emissive_strength':{'emissiveStrength':4},'KHR_materials_transmission':{'"
                      "transmissionFactor':0.5},"
                      "'KHR_materials_specular':{'specularFactor':0.25,'specularColorFactor':[2,1,0]},"
                      "'KHR_materials_clearcoat':{'clearcoatFactor':1.01,'clearcoatRoughnessFactor':0.125},"
                      "'KHR_materials_sheen':{'sheenColorFactor':[0,0,1],'sheenRoughnessFactor':0.75}}");
    assert_vec3(desc->emission, 4, 2, 0);
    assert_vec3(desc->specular_color, 2, 1, 0);
    assert_vec3(desc->sheen_color, 0, 0, 1);
    assert_true(isinf(desc->ior) && desc->transmission == 0.5F && desc->specular_fading == 0.75F && !desc->one_sided);
    assert_true(desc->clearcoat == 1 && desc->clearcoat_roughness == 0.125F && desc->sheen_roughness == 0.75F);
    assert_int_equal(the.warning_count, 0);
}

TEST(volumes_films_and_brushed_metal_fill_their_fields) {
    const fr_material_desc *desc = load_material(
        "'extensions':{'KHR_materials_dispersion':{'dispersion':5},"
        "'KHR_materials_volume':{'thicknessFactor':7,'attenuationDistance':3,'attenuationColor':[1,0.5,0]},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.5,'iridescenceIor':2,'iridescenceThicknessMinimum':0,"
        "'iridescenceThicknessMaximum':900},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.75,'anisotropyRotation':-2},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.25,"
        "'diffuseTransmissionColorFactor':[0,1,0.5]}}");
    assert_true(desc->thickness == 7 && desc->attenuation_distance == 3 && desc->dispersion == 5);
    assert_vec3(desc->attenuation_color, 1, 0.5, 0);
    assert_true(desc->iridescence == 0.5F && desc->iridescence_ior == 2);
    assert_true(desc->iridescence_thickness_min == 0 && desc->iridescence_thickness_max == 900);
    assert_true(desc->anisotropy == 0.75F && desc->anisotropy_rotation == -2 && desc->diffuse_transmission == 0.25F);
    assert_vec3(desc->diffuse_transmission_color, 0, 1, 0.5);
    assert_non_null(the.scene->meshes.items[0]->tangents);
    assert_int_equal(the.warning_count, 0);
}

TEST(specular_glossiness_takes_the_place_of_its_fallback) {
    const fr_material_desc *desc = load_material(
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},'extensions':{'KHR_materials_pbrSpecularGlossiness':"
        "{'diffuseFactor':[1,0.5,0,0.75],'specularFactor':[0.5,0,0],'glossinessFactor':0.25}}");
    assert_vec3(desc->color, 1, 0.5, 0);
    assert_vec3(desc->specular_color, 0.5, 0, 0);
    assert_true(desc->specular_glossiness && isinf(desc->ior) && desc->metallic == 0 && desc->roughness == 0.75F);
    assert_true(desc->transparency == 0.25F && !desc->maps[FR_MAP_COLOR].image);
}

TEST(each_texture_becomes_its_kind_of_map) {
    const struct {
        fr_map_kind kind;
        const char *members;
    } cases[] = {
#define IN(extension, key) "'extensions':{'KHR_materials_" extension "':{'" key "':#}}"
        {FR_MAP_COLOR, "'pbrMetallicRoughness':{'baseColorTexture':#}"},
        {FR_MAP_METAL_ROUGH, "'pbrMetallicRoughness':{'metallicRoughnessTexture':#}"},
        {FR_MAP_NORMAL, "'normalTexture':#"},
        {FR_MAP_OCCLUSION, "'occlusionTexture':#"},
        {FR_MAP_EMISSION, "'emissiveTexture':#"},
        {FR_MAP_SPECULAR, IN("specular", "specularTexture")},
        {FR_MAP_SPECULAR_COLOR, IN("specular", "specularColorTexture")},
        {FR_MAP_CLEARCOAT, IN("clearcoat", "clearcoatTexture")},
        {FR_MAP_CLEARCOAT_ROUGHNESS, IN("clearcoat", "clearcoatRoughnessTexture")},
        {FR_MAP_CLEARCOAT_NORMAL, IN("clearcoat", "clearcoatNormalTexture")},
        {FR_MAP_SHEEN_COLOR, IN("sheen", "sheenColorTexture")},
        {FR_MAP_SHEEN_ROUGHNESS, IN("sheen", "sheenRoughnessTexture")},
        {FR_MAP_TRANSMISSION, IN("transmission", "transmissionTexture")},
        {FR_MAP_THICKNESS, IN("volume", "thicknessTexture")},
        {FR_MAP_IRIDESCENCE, IN("iridescence", "iridescenceTexture")},
        {FR_MAP_IRIDESCENCE_THICKNESS, IN("iridescence", "iridescenceThicknessTexture")},
        {FR_MAP_ANISOTROPY, IN("anisotropy", "anisotropyTexture")},
        {FR_MAP_DIFFUSE_TRANSMISSION, IN("diffuse_transmission", "diffuseTransmissionTexture")},
        {FR_MAP_DIFFUSE_TRANSMISSION_COLOR, IN("diffuse_transmission", "diffuseTransmissionColorTexture")},
        {FR_MAP_COLOR, IN("pbrSpecularGlossiness", "diffuseTexture")},
        {FR_MAP_SPECULAR_COLOR, IN("pbrSpecularGlossiness", "specularGlossinessTexture")},
    };
    for (size_t i = 0; i < FR_COUNT_OF(cases); i++) {
        const fr_map_kind kind = cases[i].kind;
        const fr_material_map *maps =
            load_material(replaced(cases[i].members, "#", "{'index':0,'scale':2,'strength':0.25}").bytes)->maps;
        for (fr_map_kind other = 0; other < FR_MAP_KINDS; other++) {
            assert_int_equal(maps[other].image != NULL, other == kind);
        }
        const bool is_normal = kind == FR_MAP_NORMAL || kind == FR_MAP_CLEARCOAT_NORMAL;
        assert_true(maps[kind].fading == (is_normal ? -1 : kind == FR_MAP_OCCLUSION ? 0.75F : 0));
        assert_true(maps[kind].mip == FR_MIP_NEAREST && maps[kind].minify == FR_FILTER_LINEAR);
        assert_true(maps[kind].address_u == FR_ADDRESS_REPEAT && maps[kind].address_v == FR_ADDRESS_MIRROR);
        assert_int_equal(the.scene->meshes.items[0]->tangents != NULL, is_normal);
    }
}

TEST(meshopt_views_are_unpacked) {
    const unsigned indices[] = {2, 0, 1};
    const uint32_t filtered[] = {0, 0, 0, 0xff000003, 0, 0, 0, 2, 0}; // the top byte is an exponent, so that is 1.5
    meshopt_encodeIndexVersion(1);
    for (int i = 0; i < 3; i++) {
        const bool as_sequence = i == 1;
        const bool is_khronos = i == 2;
        meshopt_encodeVertexVersion(is_khronos && MESHOPTIMIZER_VERSION >= 250);
        unsigned char data[400] = {0};
        const size_t sizes[] = {
            meshopt_encodeVertexBuffer(data, 300, filtered, 3, 12),
            (as_sequence ? meshopt_encodeIndexSequence : meshopt_encodeIndexBuffer)(data + 300, 100, indices, 3)};
        write_bytes("packed.bin", data, sizeof data);
        char text[1200];
        (void)snprintf(
            text, sizeof text,
            "{'asset':{'version':'2.0'},'extensionsRequired':['EXT_meshopt_compression'],"
            "'buffers':[{'uri':'packed.bin','byteLength':400},{'byteLength':48}],"
            "'bufferViews':[{'buffer':1,'byteLength':36,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
            "'byteLength':%zu,'byteStride':12,'count':3,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'}}},"
            "{'buffer':1,'byteLength':6,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':300,"
            "'byteLength':%zu,'byteStride':2,'count':3,'mode':'%s'}}}],'accessors':["
            "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
            "{'bufferView':1,'componentType':5123,'type':'SCALAR','count':3}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'nodes':[{'mesh':0}]}",
            sizes[0], sizes[1], as_sequence ? "INDICES" : "TRIANGLES");
        const content file = replaced(replaced(text, "'", "\"").bytes, "EXT_", is_khronos ? "KHR_" : "EXT_");
        if (is_khronos && MESHOPTIMIZER_VERSION < 250) {
            assert_fails(try_load_text(file.bytes, &error), FR_ERROR_UNSUPPORTED, "meshoptimizer 0.25 or later");
        } else {
            assert_near(signed_area(load_text(file.bytes)), 1.5, 0);
        }
    }
}

#if MESHOPTIMIZER_VERSION >= 250
TEST(meshopt_colors_are_unfiltered) {
    const float colors[] = {1, 0, 0, 1, 0, 1, 0, 1, 0.2F, 0.4F, 0.6F, 1};
    uint8_t filtered[12];
    meshopt_encodeFilterColor(filtered, 3, 4, 8, colors);
    unsigned char data[400] = {0};
    memcpy(data, (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    const size_t size = meshopt_encodeVertexBuffer(data + 36, 300, filtered, 3, 4);
    write_bytes("packed.bin", data, sizeof data);
    char text[1200];
    (void)snprintf(text, sizeof text,
                   "{'asset':{'version':'2.0'},'buffers':[{'uri':'packed.bin','byteLength':400},{'byteLength':12}],"
                   "'bufferViews':[{'buffer':0,'byteLength':36},{'buffer':1,'byteLength':12,'extensions':{"
                   "'KHR_meshopt_compression':{'buffer':0,'byteOffset':36,'byteLength':%zu,'byteStride':4,'count':3,"
                   "'mode':'ATTRIBUTES','filter':'COLOR'}}}],'accessors':["
                   "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
                   "{'bufferView':1,'componentType':5121,'normalized':true,'type':'VEC4','count':3}],"
                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':1}}]}],'nodes':[{'mesh':0}]}",
                   size);
    const float *read = &load_text(replaced(text, "'", "\"").bytes)->colors->x;
    for (size_t i = 0; i < FR_COUNT_OF(colors); i++) {
        assert_near(read[i], colors[i], 0.01);
    }
}
#endif

TEST(a_pose_moves_what_it_must_and_allocates_nothing) {
    const fr_mesh *skinned = load_text(with_material("").bytes);
    const fr_mesh *still = the.scene->meshes.items[1];
    const uint32_t revisions[] = {skinned->revision, still->revision};
    const uint64_t at_rest = fingerprint();
    meter_refuse(&the.memory, 1);
    assert_ok(fr_scene_pose(the.scene, 0, 0.5, &error));
    assert_ok(fr_scene_pose(the.scene, 0, 0.5, &error));
    assert_false(meter_relent(&the.memory));
    assert_true(skinned->revision == revisions[0] + 1 && still->revision == revisions[1]);
    assert_vec3(the.scene->objects.items[0].bounds_max, 3, 1, 0);
    assert_vec3(the.scene->lights.items[0].desc.position, 2, 0, 0);

    fr_camera camera;
    assert_ok(fr_camera_framing_animation(the.scene, NULL, 0, (const double[]){0, 2}, 2, &camera, &error));
    assert_vec3(fr_scene_camera(the.scene, 0).camera.eye, 2, 0, 0);
    assert_ok(fr_scene_pose(the.scene, FR_REST_POSE, 1, &error));
    assert_true(fingerprint() == at_rest);
    assert_fails(fr_scene_pose(the.scene, 1, 0, &error), FR_ERROR_ARGUMENT, "animation is 1");
    assert_fails(fr_scene_pose(the.scene, 0, NAN, &error), FR_ERROR_ARGUMENT, "seconds");
    assert_true(!fr_scene_animation(the.scene, 1).name && !fr_scene_camera(the.scene, 1).name);
}

TEST(placed_objects_and_instances_follow_an_animation) {
    load_text(with_material("").bytes);
    const uint32_t twin = summary().objects;
    const double doubled_and_raised[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 7, 1};
    assert_ok(fr_scene_place_objects(the.scene, 0, 1, &(fr_placement_desc){.transform = doubled_and_raised}, &error));
    assert_ok(fr_scene_instance_objects(the.scene, 0, 1, &error));
    assert_ok(fr_scene_instance_objects(the.scene, twin, 1, &error));
    const fr_object *objects = the.scene->objects.items;
    meter_refuse(&the.memory, 1);
    assert_ok(fr_scene_pose(the.scene, 0, 0.5, &error));
    assert_false(meter_relent(&the.memory));
    assert_vec3(objects[0].bounds_max, 6, 2, 7);
    assert_vec3(objects[twin].bounds_max, 3, 1, 0);
    assert_vec3(objects[twin + 1].bounds_max, 3, 1, 0);
    assert_ok(fr_scene_pose(the.scene, FR_REST_POSE, 0, &error));
    assert_vec3(objects[0].bounds_max, 2, 2, 7);
    assert_vec3(objects[twin + 1].bounds_max, 1, 1, 0);
}

static void place_each(uint32_t first, uint32_t end, fr_placement_desc desc) {
    for (uint32_t i = first; i < end; i++) {
        assert_ok(fr_scene_place_objects(the.scene, i, 1, &desc, &error));
    }
}

static void assert_light(size_t set_index, bool shines, double z) {
    const fr_light_set *set = &the.scene->light_sets.items[set_index];
    assert_int_equal(fr_light_set_shines(the.scene, set), shines);
    assert_vec3(fr_light_set_place(set, &the.scene->lights.items[set->first_light].desc).position, 0, 0, z);
}

TEST(a_files_lights_follow_what_all_its_objects_do) {
    load_text(with_material("").bytes);
    assert_ok(fr_scene_add_light(the.scene, &(fr_light_desc){.intensity = 1}, &error));
    const double raised[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1};
    place_each(0, 2, (fr_placement_desc){.transform = raised, .hidden = true});
    assert_light(0, true, 0);
    place_each(2, 3, (fr_placement_desc){.transform = raised, .hidden = true});
    assert_light(0, false, 7);
    place_each(1, 2, (fr_placement_desc){0});
    assert_light(0, true, 7);

    assert_ok(fr_scene_instance_objects(the.scene, 1, 2, &error));
    assert_int_equal(the.scene->light_sets.count, 2);
    assert_ok(fr_scene_instance_objects(the.scene, 0, 4, &error));
    assert_int_equal(the.scene->light_sets.count, 3);
    assert_light(2, true, 0);
    place_each(0, summary().objects, (fr_placement_desc){.transform = raised, .hidden = true});
    assert_light(1, true, 0);
    assert_light(2, false, 7);
}

TEST(a_hidden_node_hides_its_instances_and_is_not_copied_out) {
    load_text(
        replaced(with_material("").bytes, "\"skin\":0", "\"extensions\":{\"KHR_node_visibility\":{\"visible\":false}}")
            .bytes);
    assert_ok(fr_scene_instance_objects(the.scene, 0, 1, &error));
    assert_ok(fr_scene_place_objects(the.scene, 0, 4, NULL, &error));
    assert_int_equal(summary().triangles, 2);
    assert_int_equal(fr_scene_copy_triangles(the.scene, (fr_vec3[12]){0}, (uint32_t[12]){0}), 6);
}

TEST(the_hosts_locale_makes_no_difference) {
    assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
    if (!setlocale(LC_ALL, "de_DE") && !setlocale(LC_ALL, "German")) {
        assert_null(getenv("CI"));
        skip();
    }
    assert_vec3(load_material("'emissiveFactor':[0.5,2.5e-1,0]")->emission, 0.5, 0.25, 0);
    assert_non_null(setlocale(LC_ALL, "C"));
}

TEST(any_allocation_may_fail_and_leaks_nothing) {
    write_text("rich", with_material("'normalTexture':{'index':0},'extensions':{'other':{}}").bytes);
    for (long nth = 1;; nth++) {
        const long blocks_before = the.memory.live_blocks;
        fr_scene *scene = NULL;
        assert_ok(fr_scene_create(the.context, &scene, &error));
        meter_refuse(&the.memory, nth);
        const fr_status status = fr_scene_load(scene, "rich", NULL, NULL);
        const bool refused = meter_relent(&the.memory);
        assert_int_equal(status, refused ? FR_ERROR_MEMORY : FR_OK);
        assert_int_equal(fr_scene_summarize(scene).meshes + fr_scene_animation_count(scene) +
                             fr_scene_camera_count(scene),
                         refused ? 0 : 4);
        fr_scene_destroy(scene);
        assert_int_equal(the.memory.live_blocks, blocks_before);
        if (!refused) {
            break;
        }
    }
}

// What threads could not unpack side by side is tried again in turn, so the load may yet succeed.
TEST(an_allocation_may_fail_among_threads) {
    static float corners[3 * 1026 + 6];
    for (size_t i = 0; i < FR_COUNT_OF(corners); i++) {
        corners[i] = (float)(i * i % 97);
    }
    write_bytes("heavy.bin", corners, sizeof corners);
#define CORNERS "{'bufferView':0,'componentType':5126,'type':'VEC3','count':1026,'byteOffset':"
    (void)load_text(replaced("{'asset':{'version':'2.0'},'buffers':[{'uri':'heavy.bin','byteLength':12336}],"
                             "'bufferViews':[{'buffer':0,'byteLength':12336}],"
                             "'accessors':[" CORNERS "0}," CORNERS "12}," CORNERS "24}],"
                             "'meshes':[{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':1}},"
                             "{'attributes':{'POSITION':2},'targets':[{'POSITION':0}]}]}],'nodes':[{'mesh':0}]}",
                             "'", "\"")
                        .bytes);
    const uint64_t whole = fingerprint();
    long recoveries = 0;
    for (long nth = 1, refused = true; refused; nth++) {
        fr_scene_destroy(the.scene);
        the.scene = NULL;
        const long blocks_before = the.memory.live_blocks;
        meter_refuse(&the.memory, nth);
        const fr_status status = try_load("model", NULL);
        refused = meter_relent(&the.memory);
        assert_true(status == FR_OK ? fingerprint() == whole : refused && status == FR_ERROR_MEMORY);
        recoveries += refused && status == FR_OK;
        fr_scene_destroy(the.scene);
        the.scene = NULL;
        assert_int_equal(the.memory.live_blocks, blocks_before);
    }
    assert_true(recoveries > 0);
}

TEST(any_one_wrong_character_gives_an_error_or_a_valid_scene) {
    content file = with_material("'normalTexture':{'index':0}");
    for (size_t i = 0; i < file.size; i++) {
        const char was = file.bytes[i];
        for (const char *wrong = was >= '0' && was <= '9' ? "01239" : "x"; *wrong; wrong++) {
            file.bytes[i] = *wrong;
            if (try_load_bytes(file.bytes, file.size, NULL) == FR_OK) {
                (void)fr_scene_pose(the.scene, 0, 0.5, NULL);
                assert_scene_is_valid();
            }
        }
        file.bytes[i] = was;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_material_has_the_specifications_defaults),
        cmocka_unit_test(extensions_fill_their_fields),
        cmocka_unit_test(volumes_films_and_brushed_metal_fill_their_fields),
        cmocka_unit_test(specular_glossiness_takes_the_place_of_its_fallback),
        cmocka_unit_test(each_texture_becomes_its_kind_of_map),
        cmocka_unit_test(meshopt_views_are_unpacked),
#if MESHOPTIMIZER_VERSION >= 250
        cmocka_unit_test(meshopt_colors_are_unfiltered),
#endif
        cmocka_unit_test(a_pose_moves_what_it_must_and_allocates_nothing),
        cmocka_unit_test(placed_objects_and_instances_follow_an_animation),
        cmocka_unit_test(a_files_lights_follow_what_all_its_objects_do),
        cmocka_unit_test(a_hidden_node_hides_its_instances_and_is_not_copied_out),
        cmocka_unit_test(the_hosts_locale_makes_no_difference),
        cmocka_unit_test(any_allocation_may_fail_and_leaks_nothing),
        cmocka_unit_test(an_allocation_may_fail_among_threads),
        cmocka_unit_test(any_one_wrong_character_gives_an_error_or_a_valid_scene),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}
