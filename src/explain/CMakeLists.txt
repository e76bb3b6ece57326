target_sources(frusta PRIVATE
    explain.c frustum.c matrix.c matrix_facts.c pasted.c picture.c projection.c search.c setup.c subject.c symptoms.c
    trial.c words.c
    repairs/depth.c repairs/field.c repairs/framing.c repairs/placement.c repairs/stand_ins.c repairs/state.c)
