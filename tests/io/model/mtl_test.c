// Material libraries, and finding the files that they name.
#include "io/model/fixture.h"
#include "support/posix.h"

#include <math.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TWO_MATERIALS CORNERS "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n"

static const fr_material *material_of(size_t mesh) {
    return the.scene->meshes.items[mesh]->material;
}

// Of the statements that define the material "a".
static const fr_material *load_material(const char *statements) {
    write_text("one.mtl", replaced("newmtl a\n@\n", "@", statements).bytes);
    return load_text("mtllib one.mtl\n" CORNERS "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n")->material;
}

// Of a library whose first line is `header`.
static const fr_material_desc *load_from(const char *header, const char *statements) {
    write_text("one.mtl", replaced(replaced("%\n\nnewmtl a\n@\n", "%", header).bytes, "@", statements).bytes);
    return &load_text("mtllib one.mtl\n" CORNERS "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n")->material->desc;
}

// 0 without a texture.
static int red_of(const fr_material *material) {
    return material->desc.maps[FR_MAP_COLOR].image
               ? *(const uint8_t *)material->desc.maps[FR_MAP_COLOR].image->image.pixels
               : 0;
}

TEST(colours_are_srgb) {
    assert_srgb(load_material("Kd 1 0.5 0.25 # tan")->desc.color, 1, 0.5, 0.25);
    assert_srgb(load_material("\tKD 0.5")->desc.color, 0.5, 0.5, 0.5);
    assert_string_equal(fr_scene_material_name(the.scene, 0), "a");
}

TEST(a_black_colour_beside_a_map_gives_way_to_it) {
    write_texture("wood.png", 10);
    assert_vec3(load_material("Kd 0.00 0.00 0.00\nmap_Kd wood.png")->desc.color, 1, 1, 1);
    assert_vec3(load_material("map_Kd lost.png\nKd 0 0 0")->desc.color, 1, 1, 1);
    assert_srgb(load_material("Kd 0 0 0.5\nmap_Kd wood.png")->desc.color, 0, 0, 0.5);
    write_text("a.mtl", "newmtl a\nmap_Kd wood.png\n\xef\xbb\xbfnewmtl b\nKd 0 0 0\nmap_Ke wood.png\n");
    load_text("mtllib a.mtl\n" TWO_MATERIALS);
    assert_vec3(material_of(1)->desc.color, 0, 0, 0);
}

TEST(library_names_may_hold_blanks_or_be_several) {
    write_text("my model.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n");
    write_text("a.mtl", "\xef\xbb\xbfnewmtl a\r\nKd 1 0 0\r\n");
    write_text("b.mtl", "newmtl b\rKd 0 1 0\rnewmtl a\rKd 0 0 1");
    const char *const names[] = {"my model.mtl", "a.mtl b.mtl", "a.mtl my model.mtl", "\"my model.mtl\"",
                                 ".\\MY MODEL.MTL"};
    for (size_t i = 0; i < FR_COUNT_OF(names); i++) {
        load_text(replaced("mtllib @\n" TWO_MATERIALS, "@", names[i]).bytes);
        assert_vec3(material_of(0)->desc.color, 1, 0, 0);
        assert_vec3(material_of(1)->desc.color, 0, 1, 0);
        assert_int_equal(the.warning_count, 0);
    }
}

TEST(an_empty_usemtl_returns_to_the_default) {
    write_text("a.mtl", "newmtl a\n");
    load_text("mtllib a.mtl\n" CORNERS "usemtl a\nf 1 2 3\nusemtl\nf 1 2 3\n");
    assert_non_null(material_of(0));
    assert_null(material_of(1));
    assert_int_equal(the.warning_count, 0);
}

TEST(a_map_takes_options_and_a_name_with_blanks) {
    write_texture("wood tile.png", 10);
    const fr_material *material = load_material("map_Kd -s 2 2 1 wood tile.png");
    assert_int_equal(red_of(material), 10);
    assert_vec2(material->desc.maps[FR_MAP_COLOR].uv_scale, 2, 2);
    assert_vec3(material->desc.color, 1, 1, 1);

    // The file's v = 0.25 becomes 0.25 * 0.5 + 0.125 from the bottom, and both are counted from the top here.
    write_texture("2 tone.png", 20);
    material = load_material("map_Kd -bm 1 -o 0.25 0.125 -clamp on -mm 0 1 -s 3 0.5 1 2 tone.png");
    assert_int_equal(red_of(material), 20);
    assert_true(material->desc.maps[FR_MAP_COLOR].address_v == FR_ADDRESS_CLAMP);
    assert_near(material->desc.maps[FR_MAP_COLOR].uv_offset.x, 0.25, 0);
    assert_near(0.75 * material->desc.maps[FR_MAP_COLOR].uv_scale.y + material->desc.maps[FR_MAP_COLOR].uv_offset.y,
                0.75, 0);
}

TEST(a_texture_is_found_after_the_model_has_moved) {
    assert_int_equal(mkdir("Maps", 0700), 0);
    write_texture("wood.png", 30);
    write_texture("Maps/Wood.png", 40);
    assert_int_equal(red_of(load_material("map_Kd C:\\art\\Wood.PNG")), 30);
    assert_int_equal(red_of(load_material("map_Kd C:\\art\\maps\\wood.png")), 40);
    assert_int_equal(red_of(load_material("map_Kd /no/such/folder/wood.png")), 30);

    write_text("Maps/inner.mtl", "newmtl a\nmap_Kd Wood.png\n");
    assert_int_equal(red_of(load_text("mtllib Maps/inner.mtl\n" TWO_MATERIALS)->material), 40);
}

TEST(a_texture_is_decoded_once) {
    write_texture("shared.png", 50);
    write_text("two.mtl", "newmtl a\nmap_Kd shared.png\nnewmtl b\nmap_Kd SHARED.PNG\nnewmtl unused\nmap_Kd gone.png\n");
    load_text("mtllib two.mtl\n" TWO_MATERIALS);
    assert_true(red_of(material_of(0)) == 50 && red_of(material_of(1)) == 50);
    assert_int_equal(summary().images, 1);
    assert_int_equal(the.warning_count, 0);
}

TEST(what_is_missing_gives_one_warning) {
    assert_null(load_text("mtllib not here.mtl\nmtllib not here.mtl\n" TWO_MATERIALS)->material);
    assert_one_warning("cannot find the material library \"not here.mtl\"");

    write_text("two.mtl", "newmtl a\nKd 1 0 0\nmap_Kd gone.png\nnewmtl b\nmap_Kd gone.png\n");
    assert_vec3(load_text("mtllib two.mtl\n" TWO_MATERIALS)->material->desc.color, 1, 0, 0);
    assert_one_warning("two.mtl: cannot find the texture \"gone.png\"");

    write_text("two.mtl", "newmtl c\n");
    assert_null(load_text("mtllib two.mtl\n" TWO_MATERIALS)->material);
    assert_one_warning("no library defines the material \"a\"");

    write_text("broken.png", "not an image");
    assert_int_equal(red_of(load_material("map_Kd broken.png")), 0);
    assert_one_warning("broken.png");
}

#ifndef _WIN32 // whose pipes are in no folder
TEST(only_regular_files_are_followed) {
    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    assert_int_equal(red_of(load_material("map_Kd pipe.png")), 0);
    assert_one_warning("pipe.png");
}
#endif

TEST(tr_1_alone_is_opaque) {
    assert_near(1 - load_material("Tr 1")->desc.transparency, 1, 0);
    assert_one_warning("Tr 1");
    assert_near(1 - load_material("Tr 0.25")->desc.transparency, 0.75, 0);
    assert_near(1 - load_material("d 0.5\nTr 1")->desc.transparency, 0.5, 0);
    assert_int_equal(the.warning_count, 0);
}

TEST(d_0_on_every_material_is_opaque) {
    write_text("a.mtl", "newmtl a\nd 0\nnewmtl b\nd 0.000\nTr 1\n");
    load_text("mtllib a.mtl\n" TWO_MATERIALS);
    assert_true(material_of(0)->desc.alpha_mode == FR_ALPHA_OPAQUE && material_of(1)->desc.transparency == 0);
    assert_one_warning("\"d 0\"");

    write_text("a.mtl", "newmtl a\nd 0\n");
    write_text("b.mtl", "newmtl b\nKd 1 0 0\n");
    load_text("mtllib a.mtl b.mtl\n" TWO_MATERIALS);
    assert_true(material_of(0)->desc.transparency == 1 && the.warning_count == 0);
}

TEST(a_bad_line_costs_only_that_line) {
    const fr_material *material = load_material("Kd 0 1 0\nKe 1 1\nKd 1 0 x\nNs high\nmap_Kd -s wide a.png\nd 0.5");
    assert_vec3(material->desc.color, 0, 1, 0);
    assert_vec3(material->desc.emission, 0, 0, 0);
    assert_true(material->desc.roughness == 0.5F && material->desc.transparency == 0.5F);
    assert_one_warning("one.mtl: line 3: expected a number, but the line ends; going on without this line, among");

    load_material("Kd 0,8 0,8 0,8");
    assert_one_warning("line 2: expected a number, but found \"0,8\", with a decimal comma");
}

TEST(an_unfinished_library_keeps_its_whole_lines) {
    const char library[64] = "newmtl a\nKd 1 0 0\nd 0.";
    write_bytes("cut.mtl", library, sizeof library);
    const fr_material *material = load_text("mtllib cut.mtl\n" CORNERS "usemtl a\nf 1 2 3\n")->material;
    assert_true(material->desc.color.y == 0 && material->desc.transparency == 0);
    assert_one_warning("cut.mtl: line 3: cut short");
}

TEST(colours_may_be_bytes) {
    const fr_material *material = load_material("Ke 255 51 0\nKd 200 30 30");
    assert_srgb(material->desc.color, 200 / 255.0, 30 / 255.0, 30 / 255.0);
    assert_srgb(material->desc.emission, 1, 0.2, 0);
    assert_srgb(load_material("Kd 127.5 0 0")->desc.color, 0.5, 0, 0);
    assert_srgb(load_material("Kd 1.2 0.5 2.5")->desc.color, 1, 0.5, 1);
}

TEST(a_grey_gives_way_to_a_map_that_is_drawn) {
    write_texture("wood.png", 10);
    assert_vec3(load_material("Kd 0.4 0.4 0.4\nmap_Kd wood.png")->desc.color, 1, 1, 1);
    assert_vec3(load_material("map_Kd wood.png\nKd 150 150 150")->desc.color, 1, 1, 1);
    assert_srgb(load_material("Kd 0.4 0.4 0.5\nmap_Kd wood.png")->desc.color, 0.4, 0.4, 0.5);
    assert_srgb(load_material("Kd 0.4 0.4 0.4\nmap_Kd lost.png")->desc.color, 0.4, 0.4, 0.4);
    write_text("a.mtl", "newmtl a\nKd 0.4\nmap_Kd wood.png\nnewmtl b\n");
    assert_srgb(load_text("mtllib a.mtl\n" TWO_MATERIALS)->material->desc.color, 0.4, 0.4, 0.4);
}

TEST(options_may_follow_the_name) {
    write_texture("wood tile.png", 10);
    const fr_material *material = load_material("map_Kd -clamp on wood tile.png -bm 1 -s 2 3 1 # oak");
    assert_int_equal(red_of(material), 10);
    assert_vec2(material->desc.maps[FR_MAP_COLOR].uv_scale, 2, 3);
    assert_int_equal(material->desc.maps[FR_MAP_COLOR].address_u, FR_ADDRESS_CLAMP);
    assert_true(load_material("norm wood tile.png -bm 0.25")->desc.maps[FR_MAP_NORMAL].fading == 0.75F);

    write_texture("plan -s 2 final.png", 20);
    material = load_material("map_Kd plan -s 2 final.png -o 0.5");
    assert_int_equal(red_of(material), 20);
    assert_vec2(material->desc.maps[FR_MAP_COLOR].uv_scale, 1, 1);
    assert_vec2(material->desc.maps[FR_MAP_COLOR].uv_offset, 0.5, 0);
}

TEST(a_lost_metalness_map_leaves_no_pure_metal) {
    write_text("broken.png", "not an image");
    assert_near(load_material("Pm 1\nmap_Pm gone.png")->desc.metallic, 0, 0);
    assert_near(load_material("Pm 1\nmap_Pm broken.png")->desc.metallic, 0, 0);
    assert_near(load_material("Pm 0.25\nmap_Pm gone.png")->desc.metallic, 0.25, 0);
    assert_near(load_material("map_Pr gone.png")->desc.metallic, 0, 0);
    assert_near(load_from("# Blender 4.2.0 MTL File", "Ka 1 1 1\nillum 3\nmap_refl gone.png")->metallic, 0, 0);
}

// tests/cli/test_blender.py has real exports. These are the default materials of other versions.
TEST(each_of_blenders_formulas_gives_back_its_roughness) {
    const char *unversioned = "# Blender MTL File: 'None'";
    assert_near(load_from("# Blender 4.3.0 Beta MTL File: 'a.blend'", "Ns 250.000000")->roughness, 0.5, 1e-6);
    assert_near(load_from(unversioned, "Ns 360.000000")->roughness, 0.4, 1e-6);
    assert_near(load_from(unversioned, "Ns 323.999994")->roughness, 0.4, 1e-6);
    assert_near(load_from(unversioned, "Ns 225.000000")->roughness, 0.5, 1e-6);
    assert_near(load_from(unversioned, "Ns 900.000000")->roughness, 0, 1e-6);

    // Up to 2.79 it is an exponent, and a mirror is no metal.
    const fr_material_desc *old = load_from(unversioned, "Ns 96.078431\nKa 1 1 1\nKd 0.64 0.64 0.64\nillum 3");
    assert_near(old->roughness, pow(2 / 98.078431, 0.25), 1e-6);
    assert_true(old->metallic == 0 && old->color.x == 0.64F);
}

TEST(other_programs_libraries_are_not_read_as_blenders) {
    write_texture("shine.png", 10);
    const char *const headers[] = {"# Blender3D MTL File: a.blend", "# Exported for Blender 4.2", "# Blender model"};
    for (size_t i = 0; i < FR_COUNT_OF(headers); i++) {
        const fr_material_desc *desc =
            load_from(headers[i], "Kd 0.5\nKa 1 1 1\nTf 1 1 1\nNs 510\nillum 3\nmap_Ns shine.png\nmap_refl shine.png");
        assert_srgb(desc->color, 0.5, 0.5, 0.5);
        assert_true(desc->roughness == 0.25F && desc->metallic == 0 && desc->transmission == 0);
        assert_int_equal(summary().images, 0);
    }
}

TEST(a_highlights_exponent_becomes_roughness) {
    assert_near(load_material("Ns 30\nKs 0.5 0.5 0.5")->desc.roughness, 0.5, 1e-6);
    assert_near(load_material("Ns 510")->desc.roughness, 0.25, 1e-6);
    assert_near(load_material("Ns 510\nKs 0 0 0")->desc.roughness, 1, 0);
    assert_near(load_material("illum 1\nNs 510")->desc.roughness, 1, 0);
    const fr_material *physical = load_material("Pr 0.125\nNs 30\nPm 0.75\nKe\n");
    assert_true(physical->desc.roughness == 0.125F && physical->desc.metallic == 0.75F);
}

TEST(emission_may_be_brighter_than_white_or_come_from_a_map) {
    assert_vec3(load_material("Ke 8 4 0")->desc.emission, 8, 8 * srgb_decoded(0.5), 0);
    write_texture("glow.png", 60);
    assert_vec3(load_material("Ke 0 0 0\nmap_Ke glow.png")->desc.emission, 1, 1, 1);
    assert_vec3(load_material("Ke 1 1 1\nmap_Ke gone.png")->desc.emission, 0, 0, 0);
}

// Two pixels, as 0xAABBGGRR.
static void write_pair(const char *path, uint32_t left, uint32_t right) {
    uint32_t pixels[] = {left, right};
    assert_ok(fr_image_save(the.context, &(fr_image){.pixels = pixels, .width = 2, .height = 1}, path, NULL, &error));
}

static uint32_t pixel_of(const fr_material *material, fr_map_kind kind, size_t index) {
    return ((const uint32_t *)material->desc.maps[kind].image->image.pixels)[index];
}

TEST(an_opacity_map_is_grey_or_has_alpha) {
    write_texture("red.png", 70);
    write_pair("soft.png", 0xff404040, 0xffffffff);
    const fr_material *glass = load_material("map_Kd -s 2 2 red.png\nmap_d soft.png");
    const fr_material_map *opacity = &glass->desc.maps[FR_MAP_OPACITY];
    assert_true(pixel_of(glass, FR_MAP_OPACITY, 0) == 0xff404040 && opacity->grey && opacity->uv_scale.x == 1);
    assert_true(glass->desc.alpha_mode == FR_ALPHA_BLEND && glass->desc.maps[FR_MAP_COLOR].uv_scale.x == 2);
    assert_int_equal(load_material("map_Kd soft.png\nmap_d soft.png")->desc.alpha_mode, FR_ALPHA_OPAQUE);
    write_pair("leaf.png", 0x0000ff00, 0xff00ff00);
    assert_int_equal(load_material("map_Kd leaf.png\nmap_d leaf.png")->desc.alpha_mode, FR_ALPHA_MASK);
    assert_int_equal(summary().images, 1);
}

TEST(a_colour_maps_alpha_cuts_out_if_it_is_all_or_nothing) {
    write_pair("leaf.png", 0x0000ff00, 0xff00ff00);
    write_pair("gloss.png", 0x4000ff00, 0xff00ff00);
    write_pair("unset.png", 0x0000ff00, 0x0000ff00);
    assert_int_equal(load_material("map_Kd leaf.png")->desc.alpha_mode, FR_ALPHA_MASK);
    assert_int_equal(load_material("map_Kd gloss.png")->desc.alpha_mode, FR_ALPHA_OPAQUE);
    assert_int_equal(load_material("map_Kd unset.png")->desc.alpha_mode, FR_ALPHA_OPAQUE);
    assert_int_equal(load_from("# Blender 4.2.0 MTL File", "map_Kd leaf.png")->alpha_mode, FR_ALPHA_OPAQUE);
}

TEST(roughness_and_metal_maps_replace_their_numbers) {
    write_pair("rough.png", 0xff101010, 0xff202020);
    write_pair("metal.png", 0xff303030, 0xff404040);
    const fr_material *material = load_material("Pr 0.5\nmap_Pr rough.png\nmap_Pm metal.png");
    assert_int_equal(pixel_of(material, FR_MAP_ROUGHNESS, 1), 0xff202020);
    assert_int_equal(pixel_of(material, FR_MAP_METALLIC, 1), 0xff404040);
    assert_true(material->desc.roughness == 1 && material->desc.metallic == 1);
}

TEST(a_bump_map_that_holds_normals_is_used_as_it_is) {
    write_pair("normals.png", 0xffff8080, 0xfff07090);
    write_pair("heights.png", 0xff808080, 0xffffffff);
    const fr_material_map *map = &load_material("map_Bump -bm 0.25 normals.png")->desc.maps[FR_MAP_NORMAL];
    assert_true(map->image && map->fading == 0.75F);
    assert_int_equal(pixel_of(load_material("map_Bump normals.png"), FR_MAP_NORMAL, 1), 0xfff07090);
    assert_int_equal(pixel_of(load_material("norm heights.png"), FR_MAP_NORMAL, 1), 0xffffffff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_srgb),
        cmocka_unit_test(a_black_colour_beside_a_map_gives_way_to_it),
        cmocka_unit_test(library_names_may_hold_blanks_or_be_several),
        cmocka_unit_test(an_empty_usemtl_returns_to_the_default),
        cmocka_unit_test(a_map_takes_options_and_a_name_with_blanks),
        cmocka_unit_test(a_texture_is_found_after_the_model_has_moved),
        cmocka_unit_test(a_texture_is_decoded_once),
        cmocka_unit_test(what_is_missing_gives_one_warning),
#ifndef _WIN32
        cmocka_unit_test(only_regular_files_are_followed),
#endif
        cmocka_unit_test(tr_1_alone_is_opaque),
        cmocka_unit_test(a_highlights_exponent_becomes_roughness),
        cmocka_unit_test(emission_may_be_brighter_than_white_or_come_from_a_map),
        cmocka_unit_test(a_bump_map_that_holds_normals_is_used_as_it_is),
        cmocka_unit_test(d_0_on_every_material_is_opaque),
        cmocka_unit_test(a_bad_line_costs_only_that_line),
        cmocka_unit_test(an_unfinished_library_keeps_its_whole_lines),
        cmocka_unit_test(colours_may_be_bytes),
        cmocka_unit_test(a_grey_gives_way_to_a_map_that_is_drawn),
        cmocka_unit_test(options_may_follow_the_name),
        cmocka_unit_test(a_lost_metalness_map_leaves_no_pure_metal),
        cmocka_unit_test(each_of_blenders_formulas_gives_back_its_roughness),
        cmocka_unit_test(other_programs_libraries_are_not_read_as_blenders),
        cmocka_unit_test(a_colour_maps_alpha_cuts_out_if_it_is_all_or_nothing),
        cmocka_unit_test(an_opacity_map_is_grey_or_has_alpha),
        cmocka_unit_test(roughness_and_metal_maps_replace_their_numbers),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}
