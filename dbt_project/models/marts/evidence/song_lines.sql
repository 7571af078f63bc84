select
    songs.song_id,
    lines.line::integer,
    lines.text
from {{ ref('songs') }} as songs
cross join
    lateral unnest(
        array_remove(string_to_array(songs.lyrics, chr(10)), '')
    ) with ordinality as lines (text, line)
where songs.status = 'ok'
