// The studio's light, as formulas. `key` is the share of its first panel that is not in shadow.

// A mirror shows the walls brightest just above a sharp horizon. Roughness spreads that.
float studio_walls(vec3 direction, float roughness) {
    const float side = clamp(direction.y / mix(0.04, 1, roughness), -1, 1);
    const float contrast = mix(2 - 1.5 * abs(direction.y), 1, roughness);
    return frame.walls + direction.x * frame.lean + side * contrast * frame.rise;
}

float studio_diffuse(vec3 normal, float key) {
    float sum = frame.walls + normal.x * frame.lean + normal.y * frame.rise;
    for (int i = 0; i < FR_VK_PANELS; i++) {
        const float cosine = dot(normal, frame.panels[i].direction);
        const float risen = clamp(cosine + FR_STUDIO_SETTING, 0, 2 * FR_STUDIO_SETTING);
        sum += max(cosine, risen * risen / (4 * FR_STUDIO_SETTING)) * frame.panels[i].strength * (i == 0 ? key : 1);
    }
    return sum;
}

// How far a direction is from a panel's middle, as 1 - the cosine, if it is round.
float off_panel(fr_vk_panel panel, vec3 direction, float squareness) {
    const float off_disc = 1 - dot(direction, panel.direction);
    const float side = max(abs(dot(direction, panel.across.xyz)), abs(dot(direction, panel.along.xyz)));
    // The floor hides the rectangle's twin in the opposite direction.
    return mix(off_disc, max(side * side * (2 / 3.14159265), off_disc / 4), panel.along.y != 0 ? squareness : 0);
}

// Roughness widens a panel and softens its edge, and keeps its power.
float studio_specular(vec3 direction, float roughness, float key) {
    const float alpha = roughness * roughness;
    const float spread = mix(frame.panel_spread, 0.5, min(alpha * mix(4 * alpha + 0.5, 1, alpha), 1));
    const float softness = min(8 * alpha + 0.25, 1);
    const float squareness = max(1 - 6 * alpha, 0);
    float sum = 0;
    for (int i = 0; i < FR_VK_PANELS; i++) {
        const float inside = 1 - off_panel(frame.panels[i], direction, squareness) / spread;
        sum += eased(0.5 + 0.5 * inside / softness) * frame.panels[i].strength * (i == 0 ? key : 1);
    }
    return sum * 0.5 / spread + studio_walls(direction, roughness);
}
