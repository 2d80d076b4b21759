"""What each attribute means in terms of one photo's features."""

# Each is a weighted sum of features, in standard deviations. Capitalised features are the networks' logits.
DEFINITIONS: dict[str, dict[str, float]] = {
    "chin_height": {"chin_height": 1},
    "eyebrow_colour": {"brow_lightness": -1, "brow_contrast": 1},
    "eyebrow_length": {"eyebrow_length": 1},
    "eyebrow_shape": {"Arched_Eyebrows": 1, "eyebrow_arch": 0.5, "eyebrow_droop": 0.5},
    "eyebrow_thickness": {"Bushy_Eyebrows": 1, "brow_breadth": 0.5},
    "eye_to_eyebrow": {"eye_to_eyebrow": 1},
    "eye_size": {"eye_height": 1, "eye_width": 0.5, "Narrow_Eyes": -1},
    "face_length": {"upper_face": 1, "lower_face": 1},
    "face_width": {"face_width": 1, "jaw_width": 1},
    "facial_hair": {"No_Beard": -1},
    "forehead_hair": {"Bangs": 1},
    "inter_eyebrow": {"inter_eyebrow": 1},
    "inter_pupil": {"inter_pupil": 1},
    "lip_thickness": {"upper_lip": 0.5, "lower_lip": 0.5, "Big_Lips": 1},
    "mouth_width": {"mouth_width": 1},
    "nose_length": {"nose_length": 1},
    "nose_septum": {"nose_septum": 1},
    "nose_to_mouth": {"nose_to_mouth": 1},
    "nose_width": {"nose_width": 1, "Big_Nose": 1},
    "spectacles": {"Eyeglasses": 1},
    "age": {"Young": -1},
    "figure": {"Chubby": 1},
    "gender": {"Male": 1},
    "skin_colour": {"skin_lightness": -1, "skin_against_eyes": -0.5, "Pale_Skin": -1},
}

# People see these as present or absent, so their logits are squashed: of two bare faces, neither has more spectacles.
SATURATING = ("Eyeglasses", "Bangs", "No_Beard", "Male")
