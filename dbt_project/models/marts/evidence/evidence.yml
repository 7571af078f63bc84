models:
  - name: song_evidence
    description: One row for each span that a family found in a usable song.
    columns:
      - name: line
        description: The line where the span starts, as song_lines numbers it.
      - name: words
        description: The span's text.
      - name: label
        description: The span's sense, role or kind, if it has one.
      - name: group_number
        description: Spans of one song and kind that belong together, as in a chain, share it.
      - name: span_start
        description: Offset of the first character in songs.lyrics, from 0.
      - name: span_end
        description: Offset of the character after the last.

  - name: song_lines
    description: One row for each non-blank line of a usable song.
    columns:
      - name: line
        description: Its number, from 1.
      - name: text
        description: Its words.

  - name: song_connectives
    description: One row for each discourse connective in a usable song.
    columns:
      - name: connective
        description: The connective, in lower case.
      - name: sense_class
        description: Comparison, Contingency, Expansion or Temporal.
      - name: sense_type
        description: The finer sense, such as Contrast or Condition.

  - name: song_rhymes
    description: One row for each pair of rhyming spans in a usable song.
    columns:
      - name: kind
        description: Where the two stand in their lines, such as end or internal.
      - name: first_words
        description: The earlier span, in lower case.
      - name: second_words
        description: The later span, in lower case.
      - name: first_line
        description: The line of the earlier span.
      - name: second_line
        description: The line of the later span, which is the same for an internal rhyme.

  - name: song_terms
    description: One row for each usable song, bag-of-words model and distinct term.
    columns:
      - name: term
        description: The word, lemma or tag.
      - name: term_count
        description: How often the song has it.
