{{ scaled_features(centre='mean', spread='deviation') }}
