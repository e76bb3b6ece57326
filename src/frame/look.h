// The numbers behind the built-in shading. Shaders in both C and GLSL include this, so it holds macros alone.
#ifndef FRUSTA_FRAME_LOOK_H
#define FRUSTA_FRAME_LOOK_H

#define FR_BASIC_AMBIENT 0.15F
#define FR_BASIC_DIFFUSE 0.85F
#define FR_BASIC_SPECULAR 0.2F

#define FR_LEAST_ROUGHNESS 0.04F       // a smoother highlight is lost between the pixels
#define FR_LEAST_SHEEN_ROUGHNESS 0.07F // likewise
#define FR_BRIGHTEST 65504.0F          // that a half float holds
#define FR_COAT_F0 0.04F
#define FR_GLASS_SCATTER 0.2F // the share of its tint that glass scatters

#define FR_STUDIO_SETTING 0.35F // a panel sets behind a surface over this range of cosines each side of 0
#define FR_STUDIO_BACKDROP_BLUR 1.0F

// Fits of integrals over a hemisphere, with a row for each power of roughness and a column for each power of x.

// 5 rows of 3. Light that bounces once off microfacets that reflect everything, with x = 1 - N.V; and the part of that
// at grazing angles, with x = (1 - N.V)^3.
#define FR_SINGLE_ALBEDO_FIT                                                                                           \
    1.01230F, -0.08507F, 0.09509F, -0.44875F, 2.57971F, -2.53443F, 2.93744F, -11.73977F, 7.93638F, -6.48752F,          \
        16.10750F, -6.95712F, 3.29660F, -6.71345F, 1.57171F
#define FR_GRAZING_ALBEDO_FIT                                                                                          \
    -0.00110F, 0.13950F, 0.95212F, -0.04268F, 1.73980F, -2.38368F, 0.17197F, -4.99331F, -3.11162F, -0.21317F,          \
        4.00699F, 11.02208F, 0.08522F, -0.85839F, -6.53604F
// 4 rows of 4. The light that white sheen reflects, with x = 1 - the cosine.
#define FR_SHEEN_ALBEDO_FIT                                                                                            \
    -0.03195F, 0.90233F, -3.58953F, 3.41963F, -0.02003F, -3.66989F, 12.85481F, -8.62480F, 0.35038F, 6.40447F,          \
        -15.17391F, 6.97505F, -0.12739F, -3.36818F, 5.89583F, -1.35128F

// a, b, c, d and e of Estevez and Kulla's curve, at a roughness of 1 and of 0.
#define FR_ROUGH_SHEEN_CURVE 21.5473F, 3.82987F, 0.19823F, -1.97760F, -4.32054F
#define FR_SMOOTH_SHEEN_CURVE 25.3245F, 3.32435F, 0.16801F, -1.27393F, -4.85967F

#endif
