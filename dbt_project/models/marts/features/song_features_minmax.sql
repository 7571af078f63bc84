{{ scaled_features(centre='minimum', spread='maximum - minimum') }}
