target_sources(frusta PRIVATE calibration.c camera.c framing.c hull.c light.c material.c)
target_sources(frusta PRIVATE blocks.c building.c facets.c fan.c soup.c normals.c parts.c scene.c vertices.c weld.c)
target_sources(frusta PRIVATE camera_2d.c environment.c environment/blur.c environment/cube.c environment/resize.c)
target_sources(frusta PRIVATE bounds.c deform.c keys.c placement.c pose.c rig.c tangents.c)
