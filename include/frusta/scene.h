// What there is to draw: objects made of meshes, their materials, lights, and cameras that frame them.
#ifndef FRUSTA_SCENE_H
#define FRUSTA_SCENE_H

#include "frusta/scene/camera.h"
#include "frusta/scene/light.h"
#include "frusta/scene/material.h"
#include "frusta/scene/mesh.h"
#include "frusta/scene/scene.h"

#endif
